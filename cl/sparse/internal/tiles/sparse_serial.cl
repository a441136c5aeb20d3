// Sparse products on a CPU. A work-item takes a stretch of tiles, and sums one row after another.
#include "level.h"
#include "loops.h"

// Loops over this work-item's tasks. They are neighbours, so that it reads the matrix in order.
#define FOR_OWN(task, count)                                           \
  for (long task = (count) * get_group_id(0) / get_num_groups(0),      \
            end_ = (count) * (get_group_id(0) + 1) / get_num_groups(0); \
       task < end_; task++)

// The sum of the products of four slots, none of which is blank or ends a row.
INLINE T sum_of_four(global const int* marks, global const T* values, global const T* x) {
  return (values[0] * x[marks[0]] + values[1] * x[marks[1]]) +
         (values[2] * x[marks[2]] + values[3] * x[marks[3]]);
}

OUT_OF_LINE void tile_times_vector(const Level* shared, long tile) {
  const Level level = *shared;
  global const int* marks = level.marks + tile * SLOTS;
  global const T* values = level.values + tile * SLOTS;
  const int end_row = level.first_rows[tile + 1];
  long slot = 0;
  for (int row = level.first_rows[tile]; row < end_row; row++) {
    T sum = 0;
#ifdef FOURS
    PLAIN_LOOP for (; slot + 4 < SLOTS && (marks[slot] | marks[slot+1] | marks[slot+2] | marks[slot+3]) >= 0; slot += 4) sum += sum_of_four(marks + slot, values + slot, level.x);
#endif
    PLAIN_LOOP for (; !ends_row(marks[slot]); slot++) sum += values[slot] * level.x[marks[slot]];
    if (!is_blank(marks[slot])) sum += values[slot] * level.x[column_of(marks[slot])];
    slot++;
    put_sum(&level, row, sum);
  }
  if (!level.carries || slot == SLOTS || is_blank(marks[slot])) return;
  T carry = 0;
  PLAIN_LOOP for (; slot + 4 <= SLOTS; slot += 4) carry += sum_of_four(marks + slot, values + slot, level.x);
  PLAIN_LOOP for (; slot < SLOTS; slot++) carry += values[slot] * level.x[marks[slot]];
  level.carries[tile] = carry;
}

LONE_GROUP(1) times_vector(PARAMETERS) {
  const Level level = LEVEL_OF_PARAMETERS;
  FOR_OWN(tile, tasks) tile_times_vector(&level, tile);
}

// The slots of one row that lie in one tile, and where their sums go.
typedef struct {
  global const int* marks;
  global const T* values;
  int count;
  global T* out;
  bool adds;
} Piece;

#define MOST_HELD 32

// Sums a piece for some neighbouring columns of x. Their number is a constant, so the sums stay in
// registers.
INLINE void sum_columns(const Level* level, const Piece* piece, long first, const int held) {
  T sums[MOST_HELD];
  UNROLLED for (int i = 0; i < held; i++) sums[i] = 0;
  PLAIN_LOOP for (int slot = 0; slot < piece->count; slot++) {
    global const T* x = level->x + column_of(piece->marks[slot]) * level->width + first;
    UNROLLED for (int i = 0; i < held; i++) sums[i] += piece->values[slot] * x[i];
  }
  global T* out = piece->out + first;
  if (piece->adds) {
    UNROLLED for (int i = 0; i < held; i++) sums[i] += out[i];
  }
  UNROLLED for (int i = 0; i < held; i++) out[i] = sums[i];
}

// Sums a piece for the columns of x from first up to end.
INLINE void sum_band(const Level* level, const Piece* piece, long first, long end) {
  PLAIN_LOOP for (; end - first >= MOST_HELD; first += MOST_HELD) sum_columns(level, piece, first, MOST_HELD);
  PLAIN_LOOP for (; end - first >= 8; first += 8) sum_columns(level, piece, first, 8);
  if (end - first >= 4) {
    sum_columns(level, piece, first, 4);
    first += 4;
  }
  if (end - first == 3) sum_columns(level, piece, first, 3);
  if (end - first == 2) sum_columns(level, piece, first, 2);
  if (end - first == 1) sum_columns(level, piece, first, 1);
}

// How many slots ahead the rows of x are asked for.
#define SLOTS_AHEAD 16

OUT_OF_LINE void tile_times_band(const Level* shared, long tile, long first) {
  const Level level = *shared;
  global const int* marks = level.marks + tile * SLOTS;
  const long end = min(first + SERIAL_COLUMNS, level.width);
  int row = level.first_rows[tile];
  for (int start = 0, last; start < SLOTS; start = last + 1) {
    PLAIN_LOOP for (last = start;; last++) {
      FETCH(level.x + column_of(marks[min(last + SLOTS_AHEAD, SLOTS - 1)]) * level.width + first);
      if (last == SLOTS - 1 || ends_row(marks[last])) break;
    }
    const int count = is_blank(marks[start]) ? 0 : last + 1 - start;
    Piece piece = {marks + start, level.values + tile * SLOTS + start, count, 0, false};
    if (ends_row(marks[last])) {
      piece.out = level.y + row_of_y(&level, row) * level.width;
      piece.adds = adds_to_y(&level);
      row++;
    } else if (count > 0) {
      piece.out = level.carries + tile * level.width;
    } else {
      return;  // the rest is padding
    }
    sum_band(&level, &piece, first, end);
  }
}

LONE_GROUP(1) times_matrix(PARAMETERS) {
  const Level level = LEVEL_OF_PARAMETERS;
  FOR_OWN(task, tasks) tile_times_band(&level, task % level.tiles, task / level.tiles * SERIAL_COLUMNS);
}
