// Copies slabs of the operands to scratch memory, as T and in the order of their use, so that the
// innermost loops see neither types, transposes nor edges.
#pragma once
#include "serial_runs.h"

// A CPU does not foresee the jump from one run to the next, so a copy asks for runs this early.
#define RUNS_AHEAD 8

// Makes a row of each run.
INLINE void copy_runs(global T* to, int pitch, Runs from) {
  PLAIN_LOOP for (int run = 0; run < from.count; run++, to += pitch, from.data += from.pitch) {
    int i = 0;
    PLAIN_LOOP for (; i + LANES <= from.length; i += LANES) {
      *(global TV*)(to + i) = load_vector(from.data + i);
    }
    PLAIN_LOOP for (; i < from.length; i++) to[i] = load(from.data, i);
  }
}

// Makes four rows of eight from eight runs of four. No shuffle crosses the middle of a vector,
// which would be slower.
INLINE void transpose_8_by_4(global T* to, int pitch, global const ELEMENT* from, long apart) {
  T8 v[4];
  UNROLLED for (int i = 0; i < 4; i++) {
    v[i] = (T8)(GET(ELEMENT, 4, from + i * apart), GET(ELEMENT, 4, from + (i + 4) * apart));
  }
#define ZIP(x, y, i, j, k, l) (T8)(x.i, y.i, x.j, y.j, x.k, y.k, x.l, y.l)
  const T8 low01 = ZIP(v[0], v[1], s0, s1, s4, s5), high01 = ZIP(v[0], v[1], s2, s3, s6, s7);
  const T8 low23 = ZIP(v[2], v[3], s0, s1, s4, s5), high23 = ZIP(v[2], v[3], s2, s3, s6, s7);
#undef ZIP
  PUT(T, 8, to, ((T8)(low01.s01, low23.s01, low01.s45, low23.s45)));
  PUT(T, 8, to + pitch, ((T8)(low01.s23, low23.s23, low01.s67, low23.s67)));
  PUT(T, 8, to + 2 * pitch, ((T8)(high01.s01, high23.s01, high01.s45, high23.s45)));
  PUT(T, 8, to + 3 * pitch, ((T8)(high01.s23, high23.s23, high01.s67, high23.s67)));
}

// Makes a column of each run. The last piece along each side may overlap the one before it.
OUT_OF_LINE void transpose_runs(global T* to, int pitch, const Runs* runs) {
  const Runs from = *runs;
  if (from.count < 8 || from.length < 4) {
    PLAIN_LOOP for (int run = 0; run < from.count; run++) {
      global const ELEMENT* x = from.data + run * from.pitch;
      PLAIN_LOOP for (int i = 0; i < from.length; i++) to[i * pitch + run] = load(x, i);
    }
    return;
  }
  PLAIN_LOOP for (int next_run = 0; next_run < from.count; next_run += 8) {
    const int run = min(next_run, from.count - 8);
    PLAIN_LOOP for (int next = 0; next < from.length; next += 4) {
      const int i = min(next, from.length - 4);
      global const ELEMENT* x = from.data + run * from.pitch + i;
      if (next % PER_CACHE_LINE == 0) {
        UNROLLED for (int j = 0; j < 8; j++) FETCH(x + (RUNS_AHEAD + j) * from.pitch);
      }
      transpose_8_by_4(to + i * pitch + run, pitch, x, from.pitch);
    }
  }
}

// The rows of the next patch, with so many left. Fewer than SHORT_ROWS would be no faster.
INLINE int patch_rows(int left) {
  const bool suits_two_short = left > PATCH_ROWS && left <= 2 * SHORT_ROWS;
  return left >= PATCH_ROWS - 1 && !suits_two_short ? PATCH_ROWS : SHORT_ROWS;
}

// Makes a row of each line in a slab of a. Zeros fill the last patch.
OUT_OF_LINE void pack_block(global T* block, const Operand* a, int depth) {
  const Runs from = runs_of(*a, depth);
  if (a->depth_stride == 1) {
    copy_runs(block, A_PITCH, from);
  } else {
    transpose_runs(block, A_PITCH, &from);
  }
  int end = 0;
  PLAIN_LOOP while (end < a->lines) end += patch_rows(a->lines - end);
  PLAIN_LOOP for (int row = a->lines; row < end; row++) clear(block + row * A_PITCH, depth);
}

// A panel is as wide as a patch, and has a row for each step of a slab. One more row keeps the
// panels from competing for the same places in the cache.
INLINE int panel_size(int depth) { return (depth + 1) * PATCH_COLUMNS; }

// Deals each run out to the panels.
INLINE void deal_runs(global T* panels, Runs from) {
  const int size = panel_size(from.count);
  PLAIN_LOOP for (int step = 0; step < from.count; step++, from.data += from.pitch) {
    global T* to = panels + step * PATCH_COLUMNS;
    global const ELEMENT* ahead = from.data + RUNS_AHEAD * from.pitch;
    int i = 0;
    PLAIN_LOOP for (; i + PATCH_COLUMNS <= from.length; i += PATCH_COLUMNS, to += size) {
      FETCH_ALL(ahead + i, PATCH_COLUMNS);
      ((global TV*)to)[0] = load_vector(from.data + i);
      ((global TV*)to)[1] = load_vector(from.data + i + LANES);
    }
    FETCH(ahead + from.length - 1);
    if (i + LANES <= from.length) {
      *(global TV*)to = load_vector(from.data + i);
      i += LANES;
      to += LANES;
    }
    PLAIN_LOOP for (; i < from.length; i++, to++)* to = load(from.data, i);
  }
}

// Cuts a slab of b into panels. Zeros fill the last.
OUT_OF_LINE void pack_panels(global T* panels, const Operand* b, int depth) {
  Runs from = runs_of(*b, depth);
  if (b->lines % PATCH_COLUMNS != 0) {
    clear(panels + b->lines / PATCH_COLUMNS * panel_size(depth), depth * PATCH_COLUMNS);
  }
  if (b->depth_stride != 1) {
    deal_runs(panels, from);
    return;
  }
  PLAIN_LOOP for (int left = b->lines; left > 0; left -= PATCH_COLUMNS) {
    from.count = min(left, PATCH_COLUMNS);
    transpose_runs(panels, PATCH_COLUMNS, &from);
    from.data += PATCH_COLUMNS * from.pitch;
    panels += panel_size(depth);
  }
}
