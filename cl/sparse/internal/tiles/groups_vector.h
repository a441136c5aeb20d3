// A tile times a vector. Each work-item multiplies a few neighbouring slots. A scan across the
// group tells it the row that they start in, and that row's sum so far. The finished sums go
// through local memory, so that neighbouring items write neighbouring rows.
#pragma once
#include "level.h"
#include "quad.h"
#include "stretch.h"

// The slots are read once, and x again and again. Where the cache can be told so, x stays in it.
#if NVIDIA >= 80
#include "load_once.h"

#define READ_SLOTS(type, x, p, i)                                               \
  {                                                                             \
    union {                                                                     \
      uint4 chunks[sizeof(type) / 4];                                           \
      type each[4];                                                             \
    } quad;                                                                     \
    UNROLLED for (int chunk = 0; chunk < sizeof(type) / 4; chunk++) {           \
      quad.chunks[chunk] = load_once((global const uint4*)((p) + (i)) + chunk); \
    }                                                                           \
    FOR_LANES(lane)(x)[lane] = quad.each[lane];                                 \
  }
#else
#define READ_SLOTS READ_VECTOR
#endif

GROUP(ITEMS) times_vector(PARAMETERS) {
  local Stretch room[STRETCH_ROOM];
  local T sums[SLOTS];
  if (tasks == 0) return;
  const Level level = LEVEL_OF_PARAMETERS;
  const int item = get_local_id(0);
  const long tile = get_group_id(0), first_slot = tile * SLOTS + item * OWN_SLOTS;
  const int first_row = first_rows[tile], rows = first_rows[tile + 1] - first_row;

  int own_marks[OWN_SLOTS];
  T products[OWN_SLOTS];
  FOR_OWN_QUADS(i) {
    READ_SLOTS(int, own_marks + i, marks, first_slot + i);
    READ_SLOTS(T, products + i, values, first_slot + i);
  }
  T factors[OWN_SLOTS];  // all are asked for before the first is used
  FOR_OWN_SLOTS(i) factors[i] = is_blank(own_marks[i]) ? 0 : level.x[column_of(own_marks[i])];
  Stretch own = {0, 0};
  FOR_OWN_SLOTS(i) {
    products[i] *= factors[i];
    own.open += products[i];
    if (ends_row(own_marks[i])) {
      own.rows++;
      own.open = 0;
    }
  }

  Stretch so_far = stretch_before(own, room);
  FOR_OWN_SLOTS(i) {
    so_far.open += products[i];
    if (ends_row(own_marks[i])) {
      sums[so_far.rows++] = so_far.open;
      so_far.open = 0;
    }
  }
  if (carries && item == ITEMS - 1) carries[tile] = so_far.open;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int row = item; row < rows; row += ITEMS) put_sum(&level, first_row + row, sums[row]);
}
