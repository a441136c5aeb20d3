// The matrix product on Hopper's tensor cores. One group stays on each compute unit, and takes every
// few tasks. It has three warpgroups. One loads slabs of both operands into a ring of stages in local
// memory, and runs ahead as far as that has room. The other two multiply them.
//
// If TEAM is 2, those two share the rows of every tile. If it is 1, they take tiles in turn, so that
// one writes its result while the other multiplies.
//
// With SPLIT, each element is a high and a low part, and a product is three of theirs.
//
// A_ALONG and B_ALONG say whether an operand's lines are contiguous. All lines start on chunks.
#define STRIP_COLUMNS 64
#include "tensor_strip.h"
#include "wgmma_slab.h"

#define MULTIPLIERS 2
#define OWN_ROWS (ROWS / TEAM)
#define BLOCKS_DOWN (OWN_ROWS / BLOCK)
#define BLOCKS_ACROSS (COLUMNS / BLOCK)
#define BLOCKS (BLOCKS_DOWN * BLOCKS_ACROSS)

// Local memory has the ring, a strip for each warp that multiplies, and two signals for each stage.
#define RING_BYTES (192 << 10)
#define STAGE_BYTES ((ROWS + COLUMNS) * ROW_BYTES)  // a's slab, and then b's
#define STAGES (RING_BYTES / STAGE_BYTES)
#define SIGNALS (RING_BYTES + MULTIPLIERS * WARPGROUP / WARP * STRIP_BYTES)
#define LOCAL_BYTES (SIGNALS + 2 * STAGES * SIGNAL_BYTES)

// Where a warpgroup stands in the ring.
typedef struct {
  uint memory, stage, lap;
} Ring;

INLINE uint slabs_in(Ring r) { return r.memory + r.stage * STAGE_BYTES; }
INLINE uint filled(Ring r) { return r.memory + SIGNALS + r.stage * SIGNAL_BYTES; }
INLINE uint emptied(Ring r) { return filled(r) + STAGES * SIGNAL_BYTES; }

INLINE void advance(Ring* r) {
  r->stage++;
  if (r->stage == STAGES) {
    r->stage = 0;
    r->lap ^= 1;
  }
}

INLINE void skip_tile(Ring* r, uint depth) {
  const uint stages = r->stage + (depth + SLAB_DEPTH - 1) / SLAB_DEPTH;
  r->stage = stages % STAGES;
  r->lap ^= stages / STAGES % 2;
}

INLINE void load_tiles(Ring ring, PARAMETERS) {
  for (uint task = get_group_id(0); task < tasks; task += get_num_groups(0)) {
    const Tile tile = TILE_AT(task);
    Copier x = start_copier(&tile.a, A_ALONG), y = start_copier(&tile.b, B_ALONG);
#pragma unroll 1
    for (int depth = tile.depth; depth > 0; depth -= SLAB_DEPTH) {
      await_end_of_phase(emptied(ring), ring.lap ^ 1);  // On the first lap, that does not wait.
      copy_slab(slabs_in(ring), &x, ROWS, A_ALONG, depth);
      copy_slab(slabs_in(ring) + ROWS * ROW_BYTES, &y, COLUMNS, B_ALONG, depth);
      arrive_after_copies(filled(ring));
      advance(&ring);
    }
  }
  await_copies();
}

// Starts the products of the next stage, for the rows from top on.
INLINE void start_products(Ring ring, int top, bool adds) {
  const ulong x = descriptor_of(slabs_in(ring) + top * ROW_BYTES);
  const ulong y = descriptor_of(slabs_in(ring) + ROWS * ROW_BYTES);
  await_end_of_phase(filled(ring), ring.lap);
#if !NO_FENCE
  show_local_memory();
#endif
  open_products();
#if SPLIT
  // Layers 0 and 1 are high parts. The small products go first, where cutting them off loses less.
  EACH_BELOW(i, LAYERS) start_product(false, layer_of(x, true, i, 0), layer_of(y, true, i ^ 2, 0), i > 0);
  EACH_BELOW(i, LAYERS / 2) start_product(false, layer_of(x, true, i, 0), layer_of(y, true, i, 0), true);
#else
  EACH_BELOW(layer, LAYERS) EACH_BELOW(i, BLOCKS_DOWN) {
    start_product(i, layer_of(x, A_ALONG, layer, i), layer_of(y, B_ALONG, layer, 0), adds || layer > 0);
  }
#endif
  close_products();
}

INLINE void give_back(uint signal) {
  if (get_local_id(0) % WARP == 0) arrive(signal);
}

#if SPLIT
typedef struct {
  float of[BLOCKS][BLOCK_SUMS];
} Sums;

// Tensor cores cut a sum off where others round it, which adds up over a long k. So they sum only one
// slab, and ordinary additions do the rest.
INLINE void multiply_tile(Sums* sums, Ring* ring, int top, int depth, uint next_gate) {
  EACH_BELOW(block, BLOCKS) EACH_BELOW(i, BLOCK_SUMS) sums->of[block][i] = 0;
#pragma unroll 1
  for (; depth > 0; depth -= SLAB_DEPTH) {
    start_products(*ring, top, false);
    AWAIT_PRODUCTS(0);
    give_back(emptied(*ring));
    advance(ring);
    EACH_BELOW(block, BLOCKS) {
      float slab[BLOCK_SUMS];
      read_block(slab, block);
      EACH_BELOW(i, BLOCK_SUMS) sums->of[block][i] += slab[i];
    }
  }
  if (next_gate != 0) open_gate(next_gate);
}

INLINE void block_to_strip(uint strip, const Sums* sums, int block) { fill_strip(strip, sums->of[block]); }
#else
typedef int Sums;  // They stay in wgmma's registers.

// A stage is given back while the products of the next are under way. Once all have started, the other
// warpgroup may start its own.
INLINE void multiply_tile(Sums* sums, Ring* ring, int top, int depth, uint next_gate) {
  uint last = 0;
#pragma unroll 1
  for (; depth > 0; depth -= SLAB_DEPTH) {
    start_products(*ring, top, last != 0);
    AWAIT_PRODUCTS(1);
    if (last != 0) give_back(last);
    last = emptied(*ring);
    advance(ring);
  }
  if (next_gate != 0) open_gate(next_gate);
  AWAIT_PRODUCTS(0);
  give_back(last);
}

INLINE void block_to_strip(uint strip, const Sums* sums, int block) {
  float values[BLOCK_SUMS];
  read_block(values, block);
  fill_strip(strip, values);
}
#endif

// Registers cannot be indexed, so there is code for each block only up to the strip.
INLINE void write_tile(const Result* out, const Sums* sums, uint strip, int top) {
#pragma unroll 1
  for (int block = 0; block < BLOCKS; block++) {
    const int row = top + block / BLOCKS_ACROSS * BLOCK, column = block % BLOCKS_ACROSS * BLOCK;
    if (row >= out->rows || column >= out->columns) continue;
    EACH_BELOW(i, BLOCKS) if (block == i) block_to_strip(strip, sums, i);
    write_strip(strip, out, row, column);
  }
}

// me is 0 or 1. Its gate is me + 1.
INLINE void multiply_own_tiles(Ring ring, uint me, PARAMETERS) {
  const uint warp = get_local_id(0) % WARPGROUP / WARP, groups = get_num_groups(0);
  const uint strip = ring.memory + RING_BYTES + (me * WARPGROUP / WARP + warp) * STRIP_BYTES;
  const int top = TEAM == 1 ? 0 : me * OWN_ROWS;
#pragma unroll 1
  for (uint task = get_group_id(0), turn = 0; task < tasks; task += groups, turn++) {
    const Tile tile = TILE_AT(task);
    if (TEAM == 1 && turn % 2 != me) {
      skip_tile(&ring, tile.depth);
      continue;
    }
    if (TEAM == 1 && turn > 0) await_gate(me + 1);
    Sums sums;
    multiply_tile(&sums, &ring, top, tile.depth, TEAM == 1 && task + groups < tasks ? 2 - me : 0);
    write_tile(&tile.out, &sums, strip, top + warp * STRIP_ROWS);
  }
}

GROUP((1 + MULTIPLIERS) * WARPGROUP) multiply_tiles(PARAMETERS) {
  DECLARE_SUMS();
  Ring ring = {0};
  RESERVE_LOCAL(ring.memory, LOCAL_BYTES);
  const Ring own = {ring.memory, get_local_id(0)};
  if (own.stage < STAGES) {
    start_signal(filled(own), WARPGROUP);
    start_signal(emptied(own), TEAM * WARPGROUP / WARP);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Asking one lane tells the assembler that a warp does not part here.
  const uint warpgroup = warp_from(get_local_id(0) / WARPGROUP, 0);
  if (warpgroup == 0) {
    KEEP_REGISTERS(56);
    load_tiles(ring, ARGUMENTS);
  } else {
    TAKE_REGISTERS(224);
    multiply_own_tiles(ring, warpgroup - 1, ARGUMENTS);
  }
}
