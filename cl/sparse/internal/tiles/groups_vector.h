// A tile times a vector. Each work-item multiplies four slots. A scan across the group tells it the
// row that they start in, and that row's sum so far. The finished sums go through local memory, so
// that neighbouring items write neighbouring rows.
#pragma once
#include "slots.h"
#include "stretch.h"

#define OWN (SLOTS / ITEMS)

GROUP(ITEMS) times_vector(PARAMETERS) {
  local Stretch room[STRETCH_ROOM];
#if !DIRECT
  local T sums[SLOTS];
#endif
  if (tasks == 0) return;
  const Level level = LEVEL_OF_PARAMETERS;
  const int item = get_local_id(0);
  const long tile = get_group_id(0);
  const int first_row = first_rows[tile], rows = first_rows[tile + 1] - first_row;

  Slots slots[OWN / 4];
  UNROLLED for (int i = 0; i < OWN / 4; i++) slots[i] = read_slots_once(&level, tile * SLOTS + OWN * item + 4 * i);
  T factors[OWN];
  UNROLLED for (int i = 0; i < OWN; i++) factors[i] = is_blank(slots[i / 4].marks[i % 4]) ? 0 : load_x(level.x + column_of(slots[i / 4].marks[i % 4]));
  Stretch own = {0, 0};
  UNROLLED for (int i = 0; i < OWN; i++) {
    own.open += slots[i / 4].values[i % 4] * factors[i];
    if (ends_row(slots[i / 4].marks[i % 4])) {
      own.rows++;
      own.open = 0;
    }
  }

  Stretch so_far = stretch_before(own, room);
  UNROLLED for (int i = 0; i < OWN; i++) {
    so_far.open += slots[i / 4].values[i % 4] * factors[i];
    if (ends_row(slots[i / 4].marks[i % 4])) {
#if DIRECT
      put_sum(&level, first_row + so_far.rows++, so_far.open);
#else
      sums[so_far.rows++] = so_far.open;
#endif
      so_far.open = 0;
    }
  }
  if (carries && item == ITEMS - 1) carries[tile] = so_far.open;
#if !DIRECT
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int row = item; row < rows; row += ITEMS) put_sum(&level, first_row + row, sums[row]);
#endif
}
