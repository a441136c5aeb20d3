// What both forms of combine_segments take, and how they find a row's segment.
#pragma once
#include "fault.h"
#include "op.h"
#include "walk.h"

// The views of the walk, which is over the columns.
enum { OUT, IN };

// replaces says that out holds the identity, and need not be read.
#define SEGMENT_PARAMETERS                                                                        \
  long tasks, long rows, long columns, long chunk, long bands, int band_width, WALK_PARAMETERS,   \
      global T *out, long out_step, int segments, int replaces, global const T *in, long in_step, \
      global const int *order, global const int *keys, global const int *offsets,                 \
      long first_offset, int wide, global T *ends, global int *end_keys, FAULT_PARAMETERS

// Where the rows' keys come from: a list, or else offsets. A row before the first offset has the
// key -1, and one after the last has the number of segments.
typedef struct {
  global const int *keys, *offsets;
  long first;
  int wide, segments;
} Grouping;

// Where a segment ends.
INLINE long end_of(const Grouping* g, int key) {
  return key < g->segments ? index_at(g->offsets, g->wide, g->first + key + 1) : LONG_MAX;
}

// The first row from start on that has another key than the row before, or end. It is never below
// start, even if the offsets are bad.
INLINE long end_of_run(const Grouping* g, int key, long start, long end) {
  if (g->keys == 0) return clamp(end_of(g, key), start, end);
  if (g->keys[end - 1] == key) return end;
#pragma nounroll
  while (g->keys[start] == key) start++;
  return start;
}

// The key of a row, which is not below least. It is usually that one or the next.
INLINE int key_of_row(const Grouping* g, long row, int least) {
  if (g->keys != 0) return g->keys[row];
  if (row < end_of(g, least)) return least;
  if (row < end_of(g, least + 1)) return least + 1;
  int low = least + 2, high = g->segments;
  while (low < high) {
    const int middle = low + (high - low) / 2;
    const bool ended = end_of(g, middle) <= row;
    low = ended ? middle + 1 : low;
    high = ended ? high : middle;
  }
  return low;
}
