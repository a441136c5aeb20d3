// How a work-item that is alone in its group combines the segments of a chunk.
#pragma once
#include "grouping.h"
#include "loops.h"

// A work-item's running results, and where they go.
typedef struct {
  T totals[SERIAL_BAND], errors[SERIAL_BAND];
  global T *out, *ends;  // both at the band's first column
  global int* end_keys;  // null unless this item writes them
  long out_row_step, out_column_step, ends_row_step;
  int segments;
} Results;

INLINE void restart(Results* r, int width) {
  for (int j = 0; j < width; j++) {
    r->totals[j] = identity();
    r->errors[j] = 0;
  }
}

// Ends a segment, in row 0 or 1 of the chunk's ends, or for NO_END in out.
#define NO_END -1
INLINE void finish(Results* r, int width, int key, int end) {
  if (end != NO_END && r->ends != 0) {
    for (int j = 0; j < width; j++) {
      r->ends[end * r->ends_row_step + j] = settled(r->totals[j], r->errors[j]);
    }
    if (r->end_keys != 0) r->end_keys[end] = key;
  } else if (key >= 0 && key < r->segments) {
    for (int j = 0; j < width; j++) {
      global T* element = r->out + key * r->out_row_step + j * r->out_column_step;
      *element = combine(*element, settled(r->totals[j], r->errors[j]));
    }
  }
  restart(r, width);
}

// Takes whole rounds of LANES neighbours, as vectors, and returns how many elements that was.
INLINE long take_rounds(Results* r, global const T* in, long count) {
  enum { LANES = 16 };
  if (!COMMUTATIVE || count < 2 * LANES) return 0;
  T totals[LANES], errors[LANES];
  for (int lane = 0; lane < LANES; lane++) {
    totals[lane] = identity();
    errors[lane] = 0;
  }
  long done = 0;
  for (; done + LANES <= count; done += LANES) {
    FETCH(in + done + FETCH_DISTANCE);
    VECTOR_LOOP for (int lane = 0; lane < LANES; lane++)
        accumulate(totals + lane, errors + lane, in[done + lane]);
  }
  VECTOR_LOOP for (int lane = 0; lane < LANES; lane++) totals[lane] =
      settled(totals[lane], errors[lane]);
  UNROLLED for (int reach = LANES / 2; reach > 0; reach /= 2) {
    for (int lane = 0; lane < reach; lane++)
      totals[lane] = combine(totals[lane], totals[lane + reach]);
  }
  accumulate(r->totals, r->errors, totals[0]);
  return done;
}

INLINE void take_chunk(Results r, int width, const Grouping* g, long start, long end,
                       global const T* in, long row_step, long column_step,
                       global const int* order) {
  restart(&r, width);
  int key = -1;
  for (long row = start; row < end;) {
    const bool first = row == start;
    key = key_of_row(g, row, key);
    const long stop = end_of_run(g, key, row + 1, end);
    if (width == 1 && order == 0 && row_step == 1) row += take_rounds(&r, in + row, stop - row);
    for (; row < stop; row++) {
      global const T* values = in + (order != 0 ? order[row] : row) * row_step;
      for (int j = 0; j < width; j++)
        accumulate(r.totals + j, r.errors + j, values[j * column_step]);
    }
    if (first && (row < end || r.ends != 0)) finish(&r, width, key, 0);
    if (row == end) {
      finish(&r, width, key, 1);  // with the identity, if the chunk is one segment
    } else if (!first) {
      finish(&r, width, key, NO_END);
    }
  }
}

GROUP(1) combine_segments(SEGMENT_PARAMETERS) {
  FOR_EACH(task, tasks) {
    if (faults[0] != 0) continue;  // the keys or offsets may mean nothing
    const Walk walk = WALK;
    const long number = quotient(task, bands), start = number * chunk,
               end = min(start + chunk, rows);
    const Band band = band_of(task - number * bands, walk.sizes[0], SERIAL_BAND);
    const Place at = seek(&walk, walk.start, 0, rank, band.first), step = step_along(&walk, 0);
    const Grouping g = {keys, offsets, first_offset, wide, segments};
    Results r;
    r.out = out + at.of[OUT];
    r.ends = ends != 0 ? ends + 2 * number * columns + band.first : 0;
    r.end_keys = ends != 0 && band.first == 0 ? end_keys + 2 * number : 0;
    r.out_row_step = out_step;
    r.out_column_step = step.of[OUT];
    r.ends_row_step = columns;
    r.segments = segments;
    if (band.width == 1) {  // known, so that the running result stays in registers
      take_chunk(r, 1, &g, start, end, in + at.of[IN], in_step, 0, order);
    } else {
      take_chunk(r, band.width, &g, start, end, in + at.of[IN], in_step, step.of[IN], order);
    }
  }
}
