// How the lanes of a row join what they found. Each gets the same result. All of a group's
// work-items must come here together.
#pragma once
#include "power_of_two.h"
#include "row.h"

#define T2 VECTOR(T, 2)

#define JOINED(a, b, by_maximum) ((by_maximum) ? LARGER(a, b) : (a) + (b))

// Joins the elements of a piece, by halves.
INLINE T across_piece(Piece piece, bool by_maximum) {
#if PIECE == 16
  const VECTOR(T, 8) eight = JOINED(piece.lo, piece.hi, by_maximum);
#elif PIECE == 8
  const Piece eight = piece;
#endif
#if PIECE == 4
  const Piece four = piece;
#else
  const VECTOR(T, 4) four = JOINED(eight.lo, eight.hi, by_maximum);
#endif
  const T2 two = JOINED(four.lo, four.hi, by_maximum);
  return JOINED(two.x, two.y, by_maximum);
}

#if SERIAL
INLINE T2 across_lanes(const Row* row, local T2* room, T2 own, bool by_maximum) { return own; }

#elif NVIDIA
#define ROOM_OF_LANES (GROUP_ITEMS / WARP)
#define WARP_SWAP PASTE(warp_swap_, T)

// Joins each count of neighbours in a warp.
INLINE T2 across_neighbours(T2 own, int count, bool by_maximum) {
  UNROLLED for (int distance = 1; distance < WARP; distance *= 2) {
    if (distance >= count) break;
    const T2 other = (T2)(WARP_SWAP(own.x, distance), WARP_SWAP(own.y, distance));
    own = JOINED(own, other, by_maximum);
  }
  return own;
}

INLINE T2 across_lanes(const Row* row, local T2* room, T2 own, bool by_maximum) {
  own = across_neighbours(own, row->lanes, by_maximum);
  if (row->lanes <= WARP) return own;
  const uint me = get_local_id(0), warps = (uint)row->lanes / WARP;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me % WARP == 0) room[me / WARP] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  return across_neighbours(room[(me - row->lane) / WARP + (me & (warps - 1))], warps, by_maximum);
}

#else
#define ROOM_OF_LANES GROUP_ITEMS

INLINE T2 across_lanes(const Row* row, local T2* room, T2 own, bool by_maximum) {
  const int me = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  room[me] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = row->lanes / 2; distance > 0; distance /= 2) {
    if (row->lane < distance) room[me] = JOINED(room[me], room[me + distance], by_maximum);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return room[me - row->lane];
}
#endif
