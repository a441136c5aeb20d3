// A tile times a band of the columns of a dense matrix. The group's work-items form teams, whose
// lanes take four columns each. A team goes through its share of the slots in order, and writes
// each row as it ends. Only its first row must wait, since the teams before it may have begun that.
#pragma once
#include "level.h"
#include "quad.h"
#include "stretch.h"

#define T4 VECTOR(T, 4)

// The four columns of a lane. They are one aligned vector if every row is made of such, and else so
// far apart that neighbouring lanes take neighbouring columns.
typedef struct {
  long first;
  int step;
  int count;  // of those that exist
  bool is_vector;
} Columns;

INLINE Columns columns_of(const Level* level, long band, int lane, bool is_vector) {
  const long start = band * level->lanes * 4;
  Columns c = {start + (is_vector ? 4 * lane : lane), is_vector ? 1 : level->lanes, 0, is_vector};
  FOR_LANES(i) c.count += c.first + i * c.step < level->width;
  return c;
}

INLINE T4 read_columns(const Columns* c, global const T* row) {
  global const T* at = row + c->first;
  if (c->is_vector) return *(global const T4*)at;
  return (T4)(at[0], c->count > 1 ? at[c->step] : 0, c->count > 2 ? at[2 * c->step] : 0,
              c->count > 3 ? at[3 * c->step] : 0);
}

INLINE void write_columns(const Columns* c, global T* row, T4 sums) {
  global T* at = row + c->first;
  if (c->is_vector) {
    *(global T4*)at = sums;
    return;
  }
  at[0] = sums.x;
  if (c->count > 1) at[c->step] = sums.y;
  if (c->count > 2) at[2 * c->step] = sums.z;
  if (c->count > 3) at[3 * c->step] = sums.w;
}

INLINE void put_sums(const Level* level, const Columns* c, int row, T4 sums) {
  global T* out = level->y + row_of_y(level, row) * level->width;
  if (adds_to_y(level)) sums += read_columns(c, out);
  write_columns(c, out, sums);
}

// What a team's slots leave unfinished.
typedef struct {
  T4 head;       // of the row that they start in, if that ends among them
  T4 tail;       // of the row that they stop in
  int last_row;  // the latter
} Ends;

INLINE Ends sum_share(const Level* level, const Columns* c, long first_slot, int first_row) {
  Ends ends = {(T4)0, (T4)0, first_row};
  for (int turn = 0; turn < level->lanes * OWN_SLOTS / 4; turn++) {
    int marks[4];
    T values[4];
    READ_VECTOR(int, marks, level->marks, first_slot + 4 * turn);
    READ_VECTOR(T, values, level->values, first_slot + 4 * turn);
    T4 factors[4];
    FOR_LANES(i) {
      global const T* row_of_x = level->x + column_of(marks[i]) * level->width;
      factors[i] = 0;
      if (!is_blank(marks[i])) factors[i] = read_columns(c, row_of_x);
    }
    FOR_LANES(i) {
      ends.tail += values[i] * factors[i];
      if (!ends_row(marks[i])) continue;
      if (ends.last_row == first_row) {
        ends.head = ends.tail;
      } else {
        put_sums(level, c, ends.last_row, ends.tail);
      }
      ends.tail = 0;
      ends.last_row++;
    }
  }
  return ends;
}

// The row in which this work-item's own slots start. A group's items must call it together.
INLINE int row_at_own_slots(const Level* level, long tile, local Stretch* room) {
  const long first_slot = tile * SLOTS + get_local_id(0) * OWN_SLOTS;
  int marks[OWN_SLOTS];
  FOR_OWN_QUADS(i) READ_VECTOR(int, marks + i, level->marks, first_slot + i);
  Stretch own = {0, 0};
  FOR_OWN_SLOTS(i) own.rows += ends_row(marks[i]);
  return level->first_rows[tile] + stretch_before(own, room).rows;
}

GROUP(ITEMS) times_matrix(PARAMETERS) {
  local Stretch room[STRETCH_ROOM];
  local int rows[ITEMS];
  local T4 tails[ITEMS];
  if (tasks == 0) return;
  const Level level = LEVEL_OF_PARAMETERS;
  const int item = get_local_id(0), lane = item & (level.lanes - 1), leader = item - lane;
  const long band = quotient(get_group_id(0), level.tiles);
  const long tile = get_group_id(0) - band * level.tiles;
  const bool in_vectors = level.width % 4 == 0 && (level.x - x) % 4 == 0;
  const Columns columns = columns_of(&level, band, lane, in_vectors);

  rows[item] = row_at_own_slots(&level, tile, room);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int first_row = rows[leader];
  const long first_slot = tile * SLOTS + leader * OWN_SLOTS;
  Ends ends = {(T4)0, (T4)0, first_row};
  if (columns.count > 0) ends = sum_share(&level, &columns, first_slot, first_row);

  // A scan adds to each tail those of the teams before it that stop in the same row. A team stops
  // in the row in which the next one starts. No row reaches further back than the longest.
  tails[item] = ends.tail;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = level.lanes; distance * OWN_SLOTS < level.longest; distance *= 2) {
    if (item >= distance && rows[leader - distance + level.lanes] == ends.last_row) {
      ends.tail += tails[item - distance];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    tails[item] = ends.tail;
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (leader > 0) ends.head += tails[item - level.lanes];
  if (columns.count > 0) {
    const bool is_last_team = leader + level.lanes == ITEMS;
    if (ends.last_row > first_row) put_sums(&level, &columns, first_row, ends.head);
    if (carries && is_last_team) write_columns(&columns, carries + tile * level.width, ends.tail);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // without one here, PoCL loses the carry from that branch
}
