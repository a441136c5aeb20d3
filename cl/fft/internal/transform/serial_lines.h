// Moves LANES lines between an array and rows of scratch memory. A row is a vector with one number
// of each line. A complex element makes two rows, so rows can be read as Complex.
#pragma once
#include "job.h"

#define FOR_ALL_LANES(lane) WHOLLY_UNROLLED for (int lane = 0; lane < LANES; lane++)

// Lines in an array, counted in real numbers.
typedef struct {
  long starts[LANES];
  long stride;    // from one element to the next
  int width;      // of an element
  int rows;       // of a line
  bool are_next;  // whether each line starts one element after the one before
} Bundle;

INLINE Bundle bundle_of(const Place* places, int view, End end, int points) {
  Bundle b;
  b.width = end.form == REALS || end.form == PAIRS ? 1 : 2;
  b.stride = end.stride * b.width;
  b.rows = end.form == REALS       ? points
           : end.form == ODD_HALF  ? points + 1
           : end.form == EVEN_HALF ? 2 * points + 2
                                   : 2 * points;
  b.are_next = true;
  for (int lane = 0; lane < LANES; lane++) {
    b.starts[lane] = places[lane].of[view] * b.width;
    b.are_next &= places[lane].of[view] == places[0].of[view] + lane;
  }
  return b;
}

INLINE long offset_of(const Bundle* b, int row) {
  return b->width == 1 ? row * b->stride : row / 2 * b->stride + row % 2;
}

INLINE void transpose(V* square) {
  WHOLLY_UNROLLED for (int turn = 1; turn < LANES; turn *= 2) {
    V dealt[LANES];
    WHOLLY_UNROLLED for (int i = 0; i < LANES / 2; i++) {
      dealt[i] = (V)(square[2 * i].even, square[2 * i + 1].even);
      dealt[i + LANES / 2] = (V)(square[2 * i].odd, square[2 * i + 1].odd);
    }
    FOR_ALL_LANES(lane) square[lane] = dealt[lane];
  }
}

// Reads the lines, and multiplies the odd rows by sign.
INLINE void gather(global V* rows, global const T* in, const Bundle* b, T sign) {
  int row = 0;
  for (; b->stride == b->width && row + LANES <= b->rows; row += LANES) {
    V square[LANES];
    FOR_ALL_LANES(lane) square[lane] = GET(T, LANES, in + b->starts[lane] + row);
    transpose(square);
    FOR_ALL_LANES(i) rows[row + i] = i % 2 == 0 ? square[i] : square[i] * sign;
  }
  for (; b->are_next && row < b->rows; row += b->width) {
    global const T* first = in + b->starts[0] + offset_of(b, row);
    const V low = GET(T, LANES, first);
    if (b->width == 1) {
      rows[row] = low;
      continue;
    }
    const V high = GET(T, LANES, first + LANES);
    rows[row] = (V)(low.even, high.even);
    rows[row + 1] = (V)(low.odd, high.odd) * sign;
  }
  for (; row < b->rows; row++) {
    global const T* first = in + offset_of(b, row);
    global T* each = (global T*)(rows + row);
    FOR_ALL_LANES(lane) each[lane] = first[b->starts[lane]] * (row % 2 == 0 ? 1 : sign);
  }
}

// Writes the lines. The even rows are multiplied by scale.x, and the odd ones by scale.y.
INLINE void scatter(global T* out, global const V* rows, const Bundle* b, T2 scale) {
  int row = 0;
  for (; b->stride == b->width && row + LANES <= b->rows; row += LANES) {
    V square[LANES];
    FOR_ALL_LANES(i) square[i] = rows[row + i] * (i % 2 == 0 ? scale.x : scale.y);
    transpose(square);
    FOR_ALL_LANES(lane) PUT(T, LANES, out + b->starts[lane] + row, square[lane]);
  }
  for (; b->are_next && row < b->rows; row += b->width) {
    global T* first = out + b->starts[0] + offset_of(b, row);
    const V re = rows[row] * (row % 2 == 0 ? scale.x : scale.y);
    if (b->width == 1) {
      PUT(T, LANES, first, re);
      continue;
    }
    const V im = rows[row + 1] * scale.y;
    V low = re, high = re;
    low.even = re.lo;
    low.odd = im.lo;
    high.even = re.hi;
    high.odd = im.hi;
    PUT(T, LANES, first, low);
    PUT(T, LANES, first + LANES, high);
  }
  for (; row < b->rows; row++) {
    global T* first = out + offset_of(b, row);
    global const T* each = (global const T*)(rows + row);
    FOR_ALL_LANES(lane) first[b->starts[lane]] = each[lane] * (row % 2 == 0 ? scale.x : scale.y);
  }
}
