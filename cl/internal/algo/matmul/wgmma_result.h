// How a warp writes its sums of a tile: a strip of each block, from a row of the first block on.
#pragma once
#include "wgmma_halves.h"
#include "wgmma_sums.h"

// Writes the largest sum of each row of a strip. NaN counts as the least.
INLINE void write_maxima(global float* maxima, const float* sums, const Result* out, int top,
                         int left) {
  const uint lane = get_local_id(0) % WARP;
  EACH_BELOW(lower, 2) {
    float largest = NAN;
    EACH_BELOW(j, BLOCK / 8) {
      largest = fmax(largest, fmax(sums[4 * j + 2 * lower], sums[4 * j + 2 * lower + 1]));
    }
    EACH_BELOW(bit, 2) {
      largest = fmax(largest, as_float(warp_from(as_uint(largest), lane ^ (1 << bit))));
    }
    const int row = top + 8 * lower + lane / 4;
    if (lane % 4 == 0 && row < out->rows) {
      maxima[(ulong)place_in(out, row, left).of[0] / BLOCK] = largest;
    }
  }
}

// Registers cannot be indexed, so there is code for each block only up to the strip.
INLINE void write_tile(const Result* out, const Sums* sums, uint strip, int top,
                       global float* maxima) {
#if MAY_ROUND_FIRST
  if (can_round_first(out)) {
    write_halves(out, sums, strip, top);
    return;
  }
#endif
  float values[BLOCK_SUMS];
#pragma unroll 1
  for (int block = 0; block < BLOCKS; block++) {
    const int row = top + top_of(block), column = left_of(block);
    if (row >= out->rows || column >= out->columns) continue;
    EACH_BELOW(i, BLOCKS) if (block == i) {
      copy_block(values, sums, i);
      fill_strip(strip, values);
      if (NO_FORMULA && WIDTH(U) == 32 && maxima != 0) {
        write_maxima(maxima, values, out, row, column);
      }
    }
    write_strip(strip, out, row, column);
  }
}
