// A tile times a band of the columns of a dense matrix. Each row is summed for as many columns at a
// time as registers hold.
#pragma once
#include "cpu_vector.h"
#include "level.h"

// A long row is added to its result in pieces of this many slots, which keeps its rounding small.
#define LONGEST_PIECE 64

// How far ahead of a slot its row of x is asked for.
#define ROWS_AHEAD 16

// Some slots of a tile that belong to one row, and where their sums go.
typedef struct {
  global const int* marks;  // of the whole tile, like values
  global const T* values;
  int start, end;
  global T* out;
  bool adds;
} Piece;

INLINE global const T* row_of_x(const Level* level, const Piece* piece, int slot) {
  return level->x + column_of(piece->marks[slot]) * level->width;
}

// Defines a function that sums a piece for some columns from first on. It keeps their sums in count
// variables of the type Sums.
#define DEFINE_SUM(name, Sums, count)                                                           \
  INLINE void name(const Level* level, const Piece* piece, long first) {                        \
    Sums sums[count];                                                                           \
    UNROLLED for (int i = 0; i < count; i++) sums[i] = 0;                                       \
    PLAIN_LOOP for (int slot = piece->start; slot < piece->end; slot++) {                       \
      FETCH_ALL(row_of_x(level, piece, min(slot + ROWS_AHEAD, SLOTS - 1)) + first,              \
                count * sizeof(Sums) / sizeof(T));                                              \
      global const Sums* x = (global const Sums*)(row_of_x(level, piece, slot) + first);        \
      UNROLLED for (int i = 0; i < count; i++) sums[i] += piece->values[slot] * x[i];           \
    }                                                                                           \
    global Sums* out = (global Sums*)(piece->out + first);                                      \
    UNROLLED for (int i = 0; i < count; i++) out[i] = piece->adds ? out[i] + sums[i] : sums[i]; \
  }

DEFINE_SUM(sum_32_columns, LOOSE(T, 8), 4)
DEFINE_SUM(sum_8_columns, LOOSE(T, 8), 1)
DEFINE_SUM(sum_4_columns, LOOSE(T, 4), 1)
DEFINE_SUM(sum_3_columns, T, 3)
DEFINE_SUM(sum_2_columns, T, 2)
DEFINE_SUM(sum_1_column, T, 1)

// Sums a piece for the columns from first up to end.
INLINE void sum_band(const Level* level, const Piece* piece, long first, long end) {
  PLAIN_LOOP for (; end - first >= 32; first += 32) sum_32_columns(level, piece, first);
  PLAIN_LOOP for (; end - first >= 8; first += 8) sum_8_columns(level, piece, first);
  if (end - first >= 4) {
    sum_4_columns(level, piece, first);
    first += 4;
  }
  if (end - first == 3) sum_3_columns(level, piece, first);
  if (end - first == 2) sum_2_columns(level, piece, first);
  if (end - first == 1) sum_1_column(level, piece, first);
}

OUT_OF_LINE void tile_times_band(const Level* shared, long tile, long band) {
  const Level level = *shared;  // a copy can stay in registers
  const long first = band * SERIAL_COLUMNS, end = min(first + SERIAL_COLUMNS, level.width);
  const int end_row = level.first_rows[tile + 1];
  Piece piece = {level.marks + tile * SLOTS, level.values + tile * SLOTS};
  bool starts_row = true;
  for (int slot = 0, row = level.first_rows[tile]; slot < SLOTS;) {
    // After the rows that end here comes padding, or a part of a split row.
    const bool is_carry = row == end_row, is_empty = is_blank(piece.marks[slot]);
    if (is_carry && is_empty) return;
    piece.start = slot;
    const int last = min(slot + LONGEST_PIECE, SLOTS) - 1;
    PLAIN_LOOP while (slot < last && !ends_row(piece.marks[slot])) slot++;
    piece.end = is_empty ? slot : slot + 1;
    piece.out = is_carry ? level.carries + tile * level.width
                         : level.y + row_of_y(&level, row) * level.width;
    piece.adds = !starts_row || !is_carry && adds_to_y(&level);
    sum_band(&level, &piece, first, end);
    starts_row = ends_row(piece.marks[slot]);
    row += starts_row;
    slot++;
  }
}

LONE_GROUP(1) times_matrix(PARAMETERS) {
  const Level level = LEVEL_OF_PARAMETERS;
  FOR_SHARE(task, tasks) tile_times_band(&level, task % level.tiles, task / level.tiles);
}
