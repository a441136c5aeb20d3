// The way of a warp's sums from the tensor cores to the result. A strip of 16 rows passes through
// local memory, so that adjacent lanes write adjacent quads. It needs STRIP_COLUMNS.
#pragma once
#include "matmul.h"
#include "tensor_ptx.h"

#define STRIP_ROWS 16
#define STRIP_BYTES (STRIP_ROWS * STRIP_COLUMNS * WIDTH(T) / 8)

// The groups of 8 columns are permuted, so that those of four rows share no bank.
INLINE uint in_strip(uint strip, uint row, uint column) {
  return strip + (row * STRIP_COLUMNS + (column ^ row % 4 * 8)) * (uint)sizeof(T);
}

// For each 8 columns, a lane has two adjacent sums of row lane / 4, and the two eight rows below.
INLINE void fill_strip(uint strip, const T* sums) {
  const uint lane = get_local_id(0) % WARP;
  warp_barrier();
  EACH_BELOW(j, STRIP_COLUMNS / 8) {
    const uint at = in_strip(strip, lane / 4, 8 * j + lane % 4 * 2);
    store_two_sums(at, sums[4 * j], sums[4 * j + 1]);
    store_two_sums(at + STRIP_BYTES / 2, sums[4 * j + 2], sums[4 * j + 3]);
  }
  warp_barrier();
}

// The sum that goes to a row and a column of the result, counted from the strip's corner.
INLINE T sum_for(uint strip, int row, int column) {
  return load_sum(TURNED ? in_strip(strip, column, row) : in_strip(strip, row, column));
}

// The same for four in a row.
INLINE T4 quad_for(uint strip, int row, int column) {
  if (!TURNED) return load_four_sums(in_strip(strip, row, column));
  return (T4)(sum_for(strip, row, column), sum_for(strip, row, column + 1),
              sum_for(strip, row, column + 2), sum_for(strip, row, column + 3));
}

// A strip's extent in the result.
#define STRIP_HEIGHT (TURNED ? STRIP_COLUMNS : STRIP_ROWS)
#define STRIP_WIDTH (TURNED ? STRIP_ROWS : STRIP_COLUMNS)

#define STRIP_LANES (STRIP_WIDTH / 4)  // that share a row
#define STRIP_APART (WARP / STRIP_LANES)
#define STRIP_QUADS (STRIP_HEIGHT / STRIP_APART)  // of each lane

INLINE void write_from_strip(uint strip, const Result* out, int top, int left) {
  const uint lane = get_local_id(0) % WARP;
  if (out->has_quads && top + STRIP_HEIGHT <= out->rows) {
    const int row = lane / STRIP_LANES, column = lane % STRIP_LANES * 4;
    T4 quads[STRIP_QUADS];
    EACH_BELOW(i, STRIP_QUADS) quads[i] = quad_for(strip, row + i * STRIP_APART, column);
    if (left + column < out->columns) {
      write_quads(out, top + row, STRIP_APART, left + column, quads, STRIP_QUADS);
    }
    return;
  }
  const int rows = min(STRIP_HEIGHT, out->rows - top);
  const int columns = min(STRIP_WIDTH, out->columns - left);
  const int lanes = min(STRIP_WIDTH, WARP);  // that share a row
#pragma unroll 1
  for (int column = lane % lanes; column < columns; column += lanes) {
#pragma unroll 4
    for (int row = lane / lanes; row < rows; row += WARP / lanes) {
      write_sum(out, top + row, left + column, sum_for(strip, row, column));
    }
  }
}

// Writes as much of a strip as exists, from a row and a column of the tile on. If the product is
// TURNED, the tile is the transpose of its share of the result.
INLINE void write_strip(uint strip, const Result* out, int top, int left) {
  if (TURNED) {
    const Result straight = transposed(out);
    write_from_strip(strip, &straight, left, top);
  } else {
    write_from_strip(strip, out, top, left);
  }
}
