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

#define STRIP_LANES (STRIP_COLUMNS / 4)  // that share a row
#define STRIP_APART (WARP / STRIP_LANES)
#define STRIP_QUADS (STRIP_ROWS / STRIP_APART)  // of each lane

INLINE T4 load_four_rows(uint strip, int row, int column) {
  return (T4)(load_sum(in_strip(strip, row, column)), load_sum(in_strip(strip, row + 1, column)),
              load_sum(in_strip(strip, row + 2, column)),
              load_sum(in_strip(strip, row + 3, column)));
}

// Writes as much of a strip as exists, from a row and a column of the tile on. If the product is
// TURNED, the result's quads run down the tile.
INLINE void write_strip(uint strip, const Result* out, int top, int left) {
  const uint lane = get_local_id(0) % WARP;
  const Result straight = transposed(out);
  if (TURNED && out->partial == 0 && straight.has_quads && left + STRIP_COLUMNS <= out->columns) {
    const int row = lane % (STRIP_ROWS / 4) * 4, column = lane / (STRIP_ROWS / 4),
              apart = WARP / (STRIP_ROWS / 4);
    T4 quads[STRIP_QUADS];
    EACH_BELOW(i, STRIP_QUADS) quads[i] = load_four_rows(strip, row, column + i * apart);
    if (top + row < out->rows)
      write_quads(&straight, left + column, apart, top + row, quads, STRIP_QUADS);
    return;
  }
  if ((TURNED ? out->partial != 0 : out->has_quads) && top + STRIP_ROWS <= out->rows) {
    const int row = lane / STRIP_LANES, column = lane % STRIP_LANES * 4;
    T4 quads[STRIP_QUADS];
    EACH_BELOW(i, STRIP_QUADS)
    quads[i] = load_four_sums(in_strip(strip, row + i * STRIP_APART, column));
    if (left + column < out->columns)
      write_quads(out, top + row, STRIP_APART, left + column, quads, STRIP_QUADS);
    return;
  }
  const int rows = min(STRIP_ROWS, out->rows - top),
            columns = min(STRIP_COLUMNS, out->columns - left);
#pragma unroll 1
  for (int column = lane; column < columns; column += WARP) {
#pragma unroll 4
    for (int row = 0; row < rows; row++) {
      write_sum(out, top + row, left + column, load_sum(in_strip(strip, row, column)));
    }
  }
}
