// How the work-items of a group find out what the slots before their own add up to.
#pragma once
#include "common.h"

// The neighbouring slots of a tile that are one work-item's.
#define OWN_SLOTS (SLOTS / ITEMS)
#define FOR_OWN_SLOTS(i) UNROLLED for (int i = 0; i < OWN_SLOTS; i++)
#define FOR_OWN_QUADS(i) UNROLLED for (int i = 0; i < OWN_SLOTS; i += 4)

// A stretch of slots: how many rows end in it, and the sum of what follows the last of those.
typedef struct {
  int rows;
  T open;
} Stretch;

INLINE Stretch joined(Stretch first, Stretch second) {
  const Stretch both = {first.rows + second.rows,
                        second.rows > 0 ? second.open : first.open + second.open};
  return both;
}

// stretch_before joins the stretches of all the work-items before this one. A group's items must
// call it together, and only once.
#if NVIDIA
#include "ptx.h"

#define STRETCH_ROOM (ITEMS / WARP)

INLINE Stretch from_lane_below(Stretch own, int distance) {
#if WIDTH(T) == 32
  const T open = as_float(warp_up(as_uint(own.open), distance));
#else
  const uint2 halves = as_uint2(own.open);
  const T open = as_double((uint2)(warp_up(halves.x, distance), warp_up(halves.y, distance)));
#endif
  const Stretch below = {warp_up(own.rows, distance), open};
  return below;
}

INLINE Stretch stretch_before(Stretch own, local Stretch* room) {
  const uint lane = get_local_id(0) % WARP, warp = get_local_id(0) / WARP;
  UNROLLED for (int distance = 1; distance < WARP; distance *= 2) {
    const Stretch below = from_lane_below(own, distance);
    if (lane >= distance) own = joined(below, own);
  }
  if (lane == WARP - 1) room[warp] = own;
  const Stretch in_warp = from_lane_below(own, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  Stretch before = {0, 0};
  UNROLLED for (int other = 0; other < ITEMS / WARP - 1; other++) {
    if (other < warp) before = joined(before, room[other]);
  }
  return lane > 0 ? joined(before, in_warp) : before;
}

#else
#define STRETCH_ROOM ITEMS

INLINE Stretch stretch_before(Stretch own, local Stretch* room) {
  const int item = get_local_id(0);
  room[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = 1; distance < ITEMS; distance *= 2) {
    if (item >= distance) own = joined(room[item - distance], own);
    barrier(CLK_LOCAL_MEM_FENCE);
    room[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  Stretch before = {0, 0};
  if (item > 0) before = room[item - 1];
  return before;
}
#endif
