// A tile of up to THIN_ROWS rows, which would not repay a copy of b. They read it in place, in
// several long streams at once, since memory sets their speed.
#pragma once
#include "serial_finish.h"
#include "serial_pack.h"

INLINE T4 folded(TV v) {
#if LANES == 16
  return (v.lo.lo + v.hi.lo) + (v.lo.hi + v.hi.hi);
#elif LANES == 8
  return v.lo + v.hi;
#else
  return v;
#endif
}

// The total of each of four vectors.
INLINE T4 totals_of(const TV* v) {
  const T4 a = folded(v[0]), b = folded(v[1]), c = folded(v[2]), d = folded(v[3]);
  const T4 ab = (T4)(a.even, b.even) + (T4)(a.odd, b.odd);
  const T4 cd = (T4)(c.even, d.even) + (T4)(c.odd, d.odd);
  return (T4)(ab.even, cd.even) + (T4)(ab.odd, cd.odd);
}

#define AHEAD (8 * PER_CACHE_LINE)

// The dot products of a packed row with four lines.
INLINE T4 four_dots(global const T* x, global const ELEMENT* const* y, int depth) {
  TV lanes[4] = {0};
  int i = 0;
  PLAIN_LOOP for (; i + LANES <= depth; i += LANES) {
    UNROLLED for (int j = 0; j < 4; j++) lanes[j] +=
        *(global const TV*)(x + i) * load_vector(y[j] + i);
  }
  T4 dots = totals_of(lanes);
  PLAIN_LOOP for (; i < depth; i++) {
    dots += x[i] * (T4)(load(y[0], i), load(y[1], i), load(y[2], i), load(y[3], i));
  }
  return dots;
}

// For contiguous lines of b. The last line stands in for those past the edge.
INLINE void add_dots(Sums s, global const T* a, int a_pitch, Operand b, int depth) {
  PLAIN_LOOP for (int column = 0; column < s.columns; column += 4) {
    global const ELEMENT* y[4];
    UNROLLED for (int j = 0; j < 4; j++) y[j] =
        b.data + min(column + j, s.columns - 1) * b.line_stride;
    PLAIN_LOOP for (int row = 0; row < s.rows; row++) {
      *(global T4*)(s.data + row * s.pitch + column) += four_dots(a + row * a_pitch, y, depth);
    }
  }
}

// The rows of b that are read at once.
#define STREAMS 8

// Adds to a row of sums the multiples of a constant count of b's rows.
INLINE void add_rows(int count, global T* sums, int columns, global const T* x,
                     global const ELEMENT* y, long pitch) {
  T factors[STREAMS];
  FOR_FIRST(i, count, STREAMS) factors[i] = x[i];
  int j = 0;
  PLAIN_LOOP for (; j + LANES <= columns; j += LANES) {
    TV sum = *(global TV*)(sums + j);
    FOR_FIRST(i, count, STREAMS) sum += factors[i] * load_vector(y + i * pitch + j);
    *(global TV*)(sums + j) = sum;
  }
  PLAIN_LOOP for (; j < columns; j++) {
    T sum = 0;
    FOR_FIRST(i, count, STREAMS) sum += factors[i] * load(y, i * pitch + j);
    sums[j] += sum;
  }
}

// For lines of b that are side by side.
INLINE void add_multiples(Sums s, global const T* a, int a_pitch, Operand b, int depth) {
  int count;
  PLAIN_LOOP for (int step = 0; step < depth; step += count) {
    count = step + STREAMS <= depth ? STREAMS : 1;
    global const ELEMENT* y = b.data + step * b.depth_stride;
    PLAIN_LOOP for (int row = 0; row < s.rows; row++) {
      global T* sums = s.data + row * s.pitch;
      global const T* x = a + row * a_pitch + step;
      if (count == STREAMS) {
        add_rows(STREAMS, sums, s.columns, x, y, b.depth_stride);
      } else {
        add_rows(1, sums, s.columns, x, y, b.depth_stride);
      }
    }
  }
}

OUT_OF_LINE void multiply_thin(const Tile* tile, const Scratch* scratch) {
  Operand a = tile->a, b = tile->b;
  const Sums sums = {scratch->sums, scratch->pitch, 0, 0, a.lines, b.lines};
  PLAIN_LOOP for (int row = 0; row < sums.rows; row++)
      clear(sums.data + row * sums.pitch, sums.columns);
  PLAIN_LOOP for (int left = tile->depth; left > 0; left -= scratch->depth) {
    const int depth = min(left, scratch->depth);
    pack_rows(scratch->a, scratch->depth, &a, depth);
    if (b.depth_stride == 1) {
      add_dots(sums, scratch->a, scratch->depth, b, depth);
    } else {
      add_multiples(sums, scratch->a, scratch->depth, b, depth);
    }
    a.data += depth * a.depth_stride;
    b.data += depth * b.depth_stride;
  }
  finish(&tile->out, &sums);
}
