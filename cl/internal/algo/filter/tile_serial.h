// How a work-item that is alone in its group counts and lists marks.
#pragma once
#include "common.h"

typedef struct {
  ushort places[TILE];
} Shared;

INLINE long group_total(local Shared* shared, long value) { return value; }

INLINE long count_marks(local Shared* shared, global const uchar* marks, long size) {
  long total = 0;
  for (long start = 0; start < size; start += TILE) {
    const int end = min(size - start, (long)TILE);
    ushort count = 0;
    for (int i = 0; i < end; i++) count += marks[start + i] != 0;
    total += count;
  }
  return total;
}

// Every place is written, and the next one overwrites it unless it is kept. That needs no branch.
INLINE int list_marks(local Shared* shared, global const uchar* marks, int size) {
  enum { STRETCH = 16 };  // which is skipped if none of it is kept
  long count = 0;
  int i = 0;
  for (; i + STRETCH <= size; i += STRETCH) {
    const ulong2 words = as_ulong2(vload16(0, marks + i));
    if ((words.x | words.y) == 0) continue;
#pragma unroll
    for (int j = 0; j < STRETCH; j++) {
      shared->places[count] = i + j;
      count += marks[i + j] != 0;
    }
  }
  for (; i < size; i++) {
    shared->places[count] = i;
    count += marks[i] != 0;
  }
  return count;
}
