// The two products of a tile with mma.sync, which each warp runs by itself. It keeps its queries in
// registers, so they can start in the last stage.
#pragma once
#include "tensor_tile.h"

#define TEAM WARP
#define QUERIES_STAGE (STAGES - 1)
#define DECLARE_MEMORY(memory)                                                       \
  local uint4 stages[STAGES * 2 * TILE_BYTES / CHUNK] __attribute__((aligned(128))); \
  const uint memory = local_address(stages)

typedef struct {
  uint4 layers[DEPTH / 16];
} Queries;

INLINE void show_copies(void) {}

INLINE Queries queries_at(uint tiles, int top) {
  AWAIT_BATCHES(STAGES - 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  Queries q;
  EACH_BELOW(i, DEPTH / 16) {
    q.layers[i] = warp_load_blocks(chunk_in(tiles, top + own_lane() % 16, 2 * i + own_lane() / 16));
  }
  return q;
}

// Adds to the sums of 16 columns.
INLINE void add_products(float sums[8], uint4 a, uint4 b) {
  EACH_BELOW(right, 2) {
    float* own = sums + 4 * right;
    const float4 added =
        warp_multiply_add(a, right ? b.hi : b.lo, (float4)(own[0], own[1], own[2], own[3]));
    own[0] = added.x;
    own[1] = added.y;
    own[2] = added.z;
    own[3] = added.w;
  }
}

INLINE void make_scores(float scores[KEYS / 2], const Queries* q, uint keys) {
  const uint row = own_lane() % 8 + own_lane() / 16 * 8, chunk = own_lane() / 8 % 2;
  EACH_BELOW(i, KEYS / 2) scores[i] = 0;
  EACH_BELOW(i, DEPTH / 16) EACH_BELOW(j, KEYS / 16) {
    const uint at = chunk_in(keys, row, 2 * i + chunk) + 16 * j * PANEL_PITCH;
    add_products(scores + 8 * j, q->layers[i], warp_load_blocks(at));
  }
}

INLINE void add_values(float sums[DEPTH / 2], const uint weights[KEYS / 4], uint values) {
  const uint row = own_lane() % 16, chunk = own_lane() / 16;
  EACH_BELOW(i, KEYS / 16) EACH_BELOW(j, DEPTH / 16) {
    const uint* w = weights + 4 * i;
    const uint at = chunk_in(values, row, 2 * j + chunk) + 16 * i * PANEL_PITCH;
    add_products(sums + 8 * j, (uint4)(w[0], w[1], w[2], w[3]), warp_load_transposed_blocks(at));
  }
}
