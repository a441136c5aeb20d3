// How the work-items of a GPU's group count and list marks together. Each takes OWN consecutive
// ones.
#pragma once
#include "common.h"

#define OWN (TILE / ITEMS)

typedef struct {
  ushort places[TILE];
  ushort through[2][ITEMS];  // how many are kept up to each item's end; the steps use them in turn
  long sums[ITEMS];
} Shared;

INLINE long group_total(local Shared* shared, long value) {
  const int item = get_local_id(0);
  shared->sums[item] = value;
#pragma nounroll
  for (int reach = ITEMS / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < reach) shared->sums[item] += shared->sums[item + reach];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared->sums[0];
}

// A bit for each of an item's marks that is set, in a tile that starts at a multiple of four.
INLINE uint own_bits(global const uchar* marks, int size) {
  const int first = get_local_id(0) * OWN;
  uint bits = 0;
  if (first + OWN <= size) {
    UNROLLED for (int i = 0; i < OWN; i += 4) {
      const uchar4 four = *(global const uchar4*)(marks + first + i);
      bits |= ((four.x != 0) | (four.y != 0) << 1 | (four.z != 0) << 2 | (four.w != 0) << 3) << i;
    }
    return bits;
  }
#pragma nounroll
  for (int i = 0; first + i < size; i++) bits |= (marks[first + i] != 0) << i;
  return bits;
}

INLINE long count_marks(local Shared* shared, global const uchar* marks, long size) {
  long count = 0;
  for (long start = 0; start < size; start += TILE) {
    count += popcount(own_bits(marks + start, min(size - start, (long)TILE)));
  }
  return group_total(shared, count);
}

INLINE int list_marks(local Shared* shared, global const uchar* marks, int size) {
  const int item = get_local_id(0);
  const uint bits = own_bits(marks, size);
  int through = popcount(bits), side = 0;
#pragma nounroll
  for (int distance = 1; distance < ITEMS; distance *= 2) {
    shared->through[side][item] = through;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= distance) through += shared->through[side][item - distance];
    side ^= 1;
  }
  int slot = through - popcount(bits);
  UNROLLED for (int i = 0; i < OWN; i++) {
    if (bits >> i & 1) shared->places[slot++] = item * OWN + i;
  }
  if (item == ITEMS - 1) shared->sums[1] = through;
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared->sums[1];
}
