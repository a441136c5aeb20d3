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
#include "wgmma_result.h"

// Fills the next stage, of which depth steps exist.
INLINE void load_stage(Ring* ring, Copier* x, Copier* y, int depth, bool whole) {
  await_end_of_phase(emptied(*ring), ring->lap ^ 1);  // On the first lap, that does not wait.
  EACH_BELOW(i, STAGE_SLABS) {
    const uint slabs = ring->slabs + i * BOTH_SLABS;
    copy_slab(slabs, x, ROWS, A_ALONG, depth - i * SLAB_DEPTH, whole);
    copy_slab(slabs + ROWS * ROW_BYTES, y, COLUMNS, B_ALONG, depth - i * SLAB_DEPTH, whole);
  }
  arrive_after_copies(ring->filled);
  advance(ring);
}

INLINE void load_tiles(Ring ring, PARAMETERS) {
  for (uint task = get_group_id(0); task < tasks; task += get_num_groups(0)) {
    const Tile tile = TILE_AT(task);
    Copier x = start_copier(&tile.a, A_ALONG), y = start_copier(&tile.b, B_ALONG);
    int depth = tile.depth;
    if (has_whole_chunks(&tile.a, A_ALONG) && has_whole_chunks(&tile.b, B_ALONG)) {
#pragma unroll 1
      for (; depth >= STAGE_DEPTH; depth -= STAGE_DEPTH) load_stage(&ring, &x, &y, depth, true);
    }
#pragma unroll 1
    for (; depth > 0; depth -= STAGE_DEPTH) load_stage(&ring, &x, &y, depth, false);
  }
  await_copies();
}

// me is 0 or 1. Its gate is me + 1.
INLINE void multiply_own_tiles(Ring ring, uint me, PARAMETERS, global float* maxima) {
  const uint warp = get_local_id(0) % WARPGROUP / WARP, groups = get_num_groups(0);
  const uint strip = ring.memory + RING_BYTES + (me * WARPGROUP / WARP + warp) * STRIP_BYTES;
  const int top = TEAM == 1 ? 0 : me * OWN_ROWS;
#pragma unroll 1
  for (uint task = get_group_id(0), turn = 0; task < tasks; task += groups, turn++) {
    const int depth = parts == 1 ? k : TILE_AT(task).depth;
    if (TEAM == 1 && turn % 2 != me) {
      skip_tile(&ring, depth);
      continue;
    }
    if (TEAM == 1 && turn > 0) await_gate(me + 1);
    Sums sums;
    start_tile(&sums, &ring, top, depth);
    if (TEAM == 1 && task + groups < tasks) open_gate(2 - me);
    const Tile tile = TILE_AT(task);
    end_tile(&sums);
    write_tile(&tile.out, &sums, strip, top + warp * STRIP_ROWS, maxima);
  }
}

// maxima is null, or gets the largest of each 64 elements of a result that is whole blocks wide.
GROUP((1 + MULTIPLIERS) * WARPGROUP) multiply_tiles(PARAMETERS, global float* maxima) {
  DECLARE_SUMS();
  uint memory;
  RESERVE_LOCAL(memory, LOCAL_BYTES);
  if (get_local_id(0) < STAGES) {
    const Ring own = ring_at(memory, get_local_id(0), 0);
    start_signal(own.filled, WARPGROUP);
    start_signal(emptied(own), TEAM * WARPGROUP / WARP);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Asking one lane tells the assembler that a warp does not part here.
  const uint warpgroup = warp_from(get_local_id(0) / WARPGROUP, 0);
  if (warpgroup == 0) {
    KEEP_REGISTERS(56);
    load_tiles(ring_at(memory, 0, 0), ARGUMENTS);
  } else {
    TAKE_REGISTERS(224);
    multiply_own_tiles(ring_at(memory, 0, 0), warpgroup - 1, ARGUMENTS, maxima);
  }
}
