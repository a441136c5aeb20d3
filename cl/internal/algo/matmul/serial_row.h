// A tile of one row, which is contiguous. A copy would not repay itself, so it reads both operands
// in place. Memory sets its speed, and several long streams at once are fastest.
#pragma once
#include "serial_finish.h"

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

// The dot products of x with four lines.
INLINE T4 four_dots(global const ELEMENT* x, global const ELEMENT* const* y, int depth) {
  TV lanes[4] = {0};
  int i = 0;
  PLAIN_LOOP for (; i + LANES <= depth; i += LANES) {
    UNROLLED for (int j = 0; j < 4; j++) lanes[j] += load_vector(x + i) * load_vector(y[j] + i);
  }
  T4 dots = totals_of(lanes);
  PLAIN_LOOP for (; i < depth; i++) {
    dots += load(x, i) * (T4)(load(y[0], i), load(y[1], i), load(y[2], i), load(y[3], i));
  }
  return dots;
}

// For contiguous lines of b. Each quarter of them is a stream, which stays long where the lines are
// short. The last line stands in for those past the edge.
INLINE void add_dots(global T* sums, global const ELEMENT* x, Operand b, int depth) {
  const int quarter = (b.lines + 3) / 4;
  PLAIN_LOOP for (int line = 0; line < quarter; line++) {
    global const ELEMENT* y[4];
    UNROLLED for (int j = 0; j < 4; j++) {
      y[j] = b.data + min(line + j * quarter, b.lines - 1) * b.line_stride;
    }
    const T4 dots = four_dots(x, y, depth);
    sums[line] += dots.x;
    sums[line + quarter] += dots.y;
    sums[line + 2 * quarter] += dots.z;
    sums[line + 3 * quarter] += dots.w;
  }
}

// The rows of b that are read at once.
#define STREAMS 8

// Adds the multiples of a constant count of b's rows, which are some steps apart.
INLINE void add_rows(int count, int apart, global T* sums, global const ELEMENT* x, Operand b) {
  const long pitch = apart * b.depth_stride;
  T factors[STREAMS];
  FOR_FIRST(i, count, STREAMS) factors[i] = load(x, i * apart);
  int j = 0;
  PLAIN_LOOP for (; j + LANES <= b.lines; j += LANES) {
    TV sum = 0;
    FOR_FIRST(i, count, STREAMS) sum += factors[i] * load_vector(b.data + i * pitch + j);
    *(global TV*)(sums + j) += sum;
  }
  PLAIN_LOOP for (; j < b.lines; j++) {
    T sum = 0;
    FOR_FIRST(i, count, STREAMS) sum += factors[i] * load(b.data, i * pitch + j);
    sums[j] += sum;
  }
}

// For lines of b that are side by side. Each stream takes its own share of the steps.
INLINE void add_multiples(global T* sums, global const ELEMENT* x, Operand b, int depth) {
  const int share = depth / STREAMS;
  global const ELEMENT* first = b.data;
  PLAIN_LOOP for (int step = 0; step < share; step++) {
    b.data = first + step * b.depth_stride;
    add_rows(STREAMS, share, sums, x + step, b);
  }
  PLAIN_LOOP for (int step = share * STREAMS; step < depth; step++) {
    b.data = first + step * b.depth_stride;
    add_rows(1, 0, sums, x + step, b);
  }
}

OUT_OF_LINE void multiply_row(const TileTask* tile, const Scratch* scratch) {
  Operand b = tile->b;
  clear(scratch->sums, b.lines);
  PLAIN_LOOP for (int step = 0; step < tile->depth; step += scratch->depth) {
    const int depth = min(tile->depth - step, scratch->depth);
    if (b.depth_stride == 1) {
      add_dots(scratch->sums, tile->a.data + step, b, depth);
    } else {
      add_multiples(scratch->sums, tile->a.data + step, b, depth);
    }
    b.data += depth * b.depth_stride;
  }
  const Sums sums = {scratch->sums, scratch->pitch, 0, 0, 1, b.lines};
  finish(&tile->out, &sums);
}
