// How a warpgroup sums its rows of a tile, from top on, for each kind of operand. The last
// products may still be under way between start_tile and end_tile, so other work is free there.
#pragma once
#include "wgmma_layer.h"
#include "wgmma_ring.h"

#define OWN_ROWS (ROWS / TEAM)
#define BLOCKS_DOWN (OWN_ROWS / BLOCK)
#define BLOCKS_ACROSS (COLUMNS / BLOCK)
#define BLOCKS (BLOCKS_DOWN * BLOCKS_ACROSS)

INLINE int top_of(int block) { return block / BLOCKS_ACROSS * BLOCK; }
INLINE int left_of(int block) { return block % BLOCKS_ACROSS * BLOCK; }

INLINE ulong rows_in(Ring r, int top) {
  return descriptor_of(r.slabs + top * ROW_BYTES, ROW_BYTES);
}
INLINE ulong columns_in(Ring r) { return descriptor_of(r.slabs + ROWS * ROW_BYTES, ROW_BYTES); }

typedef struct {
  uint last;         // the signal of the stage that is still in use, or zero
  uint lane_offset;  // of the floats that pass through registers
#if SPLIT
  float totals[BLOCKS][BLOCK_SUMS];
#endif
} Sums;

#if WIDTH(ELEMENT) == 16
// A stage is given back while the products of the next are under way.
INLINE void add_stage(Sums* sums, Ring ring, int top, bool first) {
  const ulong x = rows_in(ring, top), y = columns_in(ring);
  await_filled(ring);
  open_products();
  EACH_BELOW(slab, STAGE_SLABS) EACH_BELOW(layer, LAYERS) EACH_BELOW(i, BLOCKS_DOWN) {
    const int lines = slab * (ROWS + COLUMNS);
    start_product(i, layer_of(x, A_ALONG, layer, lines + i * BLOCK),
                  layer_of(y, B_ALONG, layer, lines), !first || slab + layer > 0);
  }
  close_products();
  AWAIT_PRODUCTS(1);
  if (!first) give_back(sums->last);
  sums->last = emptied(ring);
}
#elif !SPLIT
// The floats of a are rounded in registers, which are then in use until the products end.
INLINE void add_stage(Sums* sums, Ring ring, int top, bool first) {
  const ulong y = columns_in(ring);
  uint4 layers[LAYERS];
  await_filled(ring);
  EACH_BELOW(i, LAYERS) layers[i] = load_layer(ring.slabs + sums->lane_offset, A_ALONG, i);
  open_products();
  EACH_BELOW(i, LAYERS) start_held_product(layers[i], layer_of(y, true, i, 0), !first || i > 0);
  close_products();
  AWAIT_PRODUCTS(0);
  give_back(emptied(ring));
}
#else
// Tensor cores cut a sum off where others round it, which adds up over a long k. So they sum only
// one slab, and ordinary additions do the rest. Layers 0 and 1 are the high parts. Products with
// low parts go first, while the sum is small and loses less.
INLINE void add_stage(Sums* sums, Ring ring, int top, bool first) {
  const ulong x = rows_in(ring, top), y = columns_in(ring);
  await_filled(ring);
  open_products();
  EACH_BELOW(i, LAYERS) {
    start_product(0, layer_of(x, true, i, 0), layer_of(y, true, i ^ 2, 0), i > 0);
  }
  EACH_BELOW(i, LAYERS / 2) {
    start_product(0, layer_of(x, true, i, 0), layer_of(y, true, i, 0), true);
  }
  close_products();
  AWAIT_PRODUCTS(0);
  give_back(emptied(ring));
  EACH_BELOW(block, BLOCKS) {
    float slab[BLOCK_SUMS];
    read_block(slab, block);
    EACH_BELOW(i, BLOCK_SUMS) sums->totals[block][i] += slab[i];
  }
}
#endif

INLINE void start_tile(Sums* sums, Ring* ring, int top, int depth) {
  const Sums none = {0};
  *sums = none;
  const uint warp = get_local_id(0) % WARPGROUP / WARP;
  if (SIZE == 4 && !SPLIT) sums->lane_offset = lane_offset(A_ALONG, top + warp * STRIP_ROWS);
#pragma unroll 1
  for (int step = 0; step < depth; step += STAGE_DEPTH) {
    add_stage(sums, *ring, top, step == 0);
    advance(ring);
  }
}

INLINE void end_tile(const Sums* sums) {
  AWAIT_PRODUCTS(0);
  if (sums->last != 0) give_back(sums->last);
}

INLINE void copy_block(float values[BLOCK_SUMS], const Sums* sums, int block) {
#if SPLIT
  EACH_BELOW(i, BLOCK_SUMS) values[i] = sums->totals[block][i];
#else
  read_block(values, block);
#endif
}
