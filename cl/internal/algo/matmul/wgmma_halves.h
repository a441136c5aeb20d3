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

#define PAIR_PLAIN(element, p, exists) \
  ((exists) ? (VECTOR(HELD(element), 2))((p)[0], (p)[1]) : (VECTOR(HELD(element), 2))0)
#define PAIR_HALF(element, p, exists) two_floats((exists) ? *(global const uint*)(p) : 0)
#define AS_PAIRS_ARRAY(name, type, element, view)                                          \
  global const STORED(element)* const name = out->in.name + out->corner.of[view] + column; \
  EACH_BELOW(j, BLOCK / 8) {                                                               \
    const VECTOR(HELD(element), 2) pair =                                                  \
        PASTE(PAIR_, ACCESS(element))(element, name + 8 * j, left + 8 * j < out->columns); \
    bias.quads[j / 2].name[j % 2 * 2] = pair.x;                                            \
    bias.quads[j / 2].name[j % 2 * 2 + 1] = pair.y;                                        \
  }
#define AS_PAIRS_SCALAR(name, type)

INLINE Bias load_bias(const Result* out, int left) {
  const uint column = left + get_local_id(0) % 4 * 2;
  Bias bias;
  INPUTS(AS_PAIRS)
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

// A user's formula may be long, so all blocks share its code. Each asks for the bias of the next.
INLINE void write_halves(const Result* out, const Sums* sums, uint strip, int top) {
  Bias next = load_bias(out, 0);
#if BUILTIN_FORMULA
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
