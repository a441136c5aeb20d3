// How a warp writes its sums of a tile: a strip of each block, from a row of the first block on.
#pragma once
#include "wgmma_sums.h"

INLINE int top_of(int block) { return block / BLOCKS_ACROSS * BLOCK; }
INLINE int left_of(int block) { return block % BLOCKS_ACROSS * BLOCK; }

#if NO_FORMULA && IS_HALF(U)
// The usual result is halves in whole chunks, with nothing added. Those can be rounded before they
// pass through local memory, which halves the work of that.
INLINE bool is_plain_halves(const Result* out, int top) {
  const bool in_chunks =
      ((out->corner.of[0] | out->down.of[0] | out->columns) & (PER_CHUNK - 1)) == 0;
  const bool has_rows = top + top_of(BLOCKS - 1) + STRIP_ROWS <= out->rows;
  return out->has_quads && in_chunks && has_rows && out->partial == 0 && out->beta == 0;
}

INLINE void write_plain_halves(uint strip, const float* sums, const Result* out, int top,
                               int left) {
  const uint lane = get_local_id(0) % WARP, row = lane / ROW_CHUNKS, apart = WARP / ROW_CHUNKS;
  warp_barrier();
  EACH_BELOW(j, ROW_CHUNKS / 2) {
    uint pairs[4];
    EACH_BELOW(i, 4) {
      pairs[i] = two_halves(out->alpha * sums[8 * j + 2 * i], out->alpha * sums[8 * j + 2 * i + 1]);
    }
    warp_store_blocks(chunk_in(strip, lane % 16, 2 * j + lane / 16), pairs);
  }
  warp_barrier();
  float4 chunks[STRIP_ROWS * ROW_CHUNKS / WARP];
  const int count = STRIP_ROWS / apart, column = left + lane % ROW_CHUNKS * PER_CHUNK;
  EACH_BELOW(i, count) {
    chunks[i] = load_four_sums(chunk_in(strip, row + i * apart, lane % ROW_CHUNKS));
  }
  if (column < out->columns) {
    global U* p;
    global U* const first = out->data + out->corner.of[0] + (top + row) * out->down.of[0] + column;
    FOR_QUADS(i, p, first, apart * out->down.of[0]) { *(global float4*)p = chunks[i]; }
  }
}
#endif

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
  float values[BLOCK_SUMS];
#if NO_FORMULA && IS_HALF(U)
  if (is_plain_halves(out, top)) {
    EACH_BELOW(block, BLOCKS) {
      copy_block(values, sums, block);
      write_plain_halves(strip, values, out, top + top_of(block), left_of(block));
    }
    return;
  }
#endif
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
