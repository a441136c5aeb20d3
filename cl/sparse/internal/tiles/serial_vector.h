// Tiles times a vector. A row starts slot by slot, which is fastest for the usual short one. A long
// one goes on four slots at a time, which keeps its chain of additions short, and its rounding
// small.
#pragma once
#include "level.h"
#include "loops.h"

#define SHORT_ROW 32

// A tile, and how far its sums have got.
typedef struct {
  global const int* marks;
  global const T* values;
  global const T* x;
  long slot;
} Cursor;

// Asks for the part of the matrix that comes a little later.
INLINE void fetch_ahead(const Cursor* at) {
  const int distance = 512;
  FETCH(at->marks + at->slot + distance);
  FETCH(at->values + at->slot + distance);
}

// For a slot that is not blank and ends no row, so that its mark is its column.
INLINE T product_at(const Cursor* at, long slot) {
  return at->values[slot] * at->x[at->marks[slot]];
}

// Adds slots to a sum, up to one that ends the row, or up to end.
INLINE T add_singly(Cursor* at, T sum, long end) {
  PLAIN_LOOP for (; at->slot < end && !ends_row(at->marks[at->slot]); at->slot++) {
    sum += product_at(at, at->slot);
  }
  return sum;
}

// The same up to the tile's end, for a long row.
INLINE T add_by_fours(Cursor* at, T sum) {
  PLAIN_LOOP for (; at->slot + 4 <= SLOTS; at->slot += 4) {
    const long i = at->slot;
    if (ends_row(at->marks[i] | at->marks[i + 1] | at->marks[i + 2] | at->marks[i + 3])) break;
    fetch_ahead(at);
    sum += (product_at(at, i) + product_at(at, i + 1)) +
           (product_at(at, i + 2) + product_at(at, i + 3));
  }
  return add_singly(at, sum, SLOTS);
}

// Sums a row that ends in the tile, and moves past it.
INLINE T sum_row(Cursor* at) {
  T sum = 0;
  if (!ends_row(at->marks[at->slot])) {
    fetch_ahead(at);
    const long end_if_short = at->slot + SHORT_ROW;
    sum = add_singly(at, sum, end_if_short);
    if (at->slot == end_if_short) sum = add_by_fours(at, sum);
  }
  const int last = at->marks[at->slot];
  if (!is_blank(last)) sum += at->values[at->slot] * at->x[column_of(last)];
  at->slot++;
  return sum;
}

OUT_OF_LINE void tile_times_vector(const Level* shared, long tile) {
  const Level level = *shared;  // a copy can stay in registers
  Cursor at = {level.marks + tile * SLOTS, level.values + tile * SLOTS, level.x, 0};
  const int end_row = level.first_rows[tile + 1];
  PLAIN_LOOP for (int row = level.first_rows[tile]; row < end_row; row++)
      put_sum(&level, row, sum_row(&at));

  // What is left is padding, or a part of a split row.
  if (at.slot < SLOTS && !is_blank(at.marks[at.slot])) level.carries[tile] = add_by_fours(&at, 0);
}

LONE_GROUP(1) times_vector(PARAMETERS) {
  const Level level = LEVEL_OF_PARAMETERS;
  FOR_SHARE(tile, tasks) tile_times_vector(&level, tile);
}
