// A shorter way to the usual result, which is halves in whole chunks. Its formula has at most one
// array, which like a bias is the same for all rows. So each lane can finish and round its sums
// where they are, which halves the work of passing them through local memory.
#pragma once
#include "wgmma_sums.h"

#define MAY_ROUND_FIRST (IS_HALF(U) && VIEWS <= 2)
#if MAY_ROUND_FIRST

INLINE bool can_round_first(const Result* out) {
  const bool in_chunks =
      ((out->corner.of[0] | out->down.of[0] | out->columns) & (PER_CHUNK - 1)) == 0;
  const bool like_bias =
      VIEWS == 1 || out->down.of[VIEWS - 1] == 0 && out->across.of[VIEWS - 1] == 1;
  return out->has_quads && in_chunks && like_bias && out->partial == 0 && out->beta == 0;
}

// The bias for a lane's columns of a block. A quad has those of 16 columns, which are two pairs.
typedef struct {
  Loaded quads[BLOCK / 16];
} Bias;

#define READ_PAIR_PLAIN(x, p) \
  (x)[0] = (p)[0];            \
  (x)[1] = (p)[1];
#define READ_PAIR_HALF(x, p)                  \
  const uint both = *(global const uint*)(p); \
  (x)[0] = vload_half(0, (const half*)&both); \
  (x)[1] = vload_half(1, (const half*)&both);
#define AS_PAIR_ARRAY(name, type, element, view) \
  PASTE(READ_PAIR_, ACCESS(element))             \
  (bias.quads[j / 2].name + j % 2 * 2, out->in.name + out->corner.of[view] + column)
#define AS_PAIR_SCALAR(name, type)

// Columns that do not exist repeat the last ones.
INLINE Bias load_bias(const Result* out, int left) {
  Bias bias;
  EACH_BELOW(j, BLOCK / 8) {
    const uint column = min(left + 8 * j, out->columns - 8) + get_local_id(0) % 4 * 2;
    INPUTS(AS_PAIR)
  }
  return bias;
}

INLINE void write_block(const Result* out, const float* sums, const Bias* bias, uint strip, int top,
                        int left) {
  const uint lane = get_local_id(0) % WARP, row = lane / ROW_CHUNKS, apart = WARP / ROW_CHUNKS;
  warp_barrier();
  EACH_BELOW(j, BLOCK / 16) {
    uint pairs[4];
    EACH_BELOW(i, 4) {
      const float* own = sums + 8 * j + 2 * i;
      pairs[i] = two_halves(formula_of(out->alpha * own[0], out, &bias->quads[j], i / 2 * 2),
                            formula_of(out->alpha * own[1], out, &bias->quads[j], i / 2 * 2 + 1));
    }
    warp_store_blocks(chunk_in(strip, lane % 16, 2 * j + lane / 16), pairs);
  }
  warp_barrier();
  float4 chunks[STRIP_ROWS * ROW_CHUNKS / WARP];
  const int count = STRIP_ROWS / apart, column = left + lane % ROW_CHUNKS * PER_CHUNK;
  EACH_BELOW(i, count) {
    chunks[i] = load_four_sums(chunk_in(strip, row + i * apart, lane % ROW_CHUNKS));
  }
  const int rows_left = column < out->columns ? out->rows - top - (int)row : 0;
  global U* p;
  global U* const first = out->data + out->corner.of[0] + (top + row) * out->down.of[0] + column;
  FOR_QUADS(i, p, first, apart * out->down.of[0]) {
    if (i * (int)apart < rows_left) *(global float4*)p = chunks[i];
  }
}

// A formula may be long, so all blocks share its code. Each asks for the bias of the next.
INLINE void write_halves(const Result* out, const Sums* sums, uint strip, int top) {
  Bias next = load_bias(out, 0);
#if NO_FORMULA
#pragma unroll
#else
#pragma unroll 1
#endif
  for (int block = 0; block < BLOCKS; block++) {
    if (top + top_of(block) >= out->rows) return;
    float values[BLOCK_SUMS];
    EACH_BELOW(i, BLOCKS) if (block == i) copy_block(values, sums, i);
    const Bias bias = next;
    next = load_bias(out, left_of(block + 1));
    write_block(out, values, &bias, strip, top + top_of(block), left_of(block));
  }
}
#endif
