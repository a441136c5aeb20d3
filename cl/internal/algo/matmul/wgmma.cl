// The matrix product on Hopper's tensor cores. One group stays on each compute unit, and takes
// every few tasks. It has three warpgroups. One loads slabs of both operands into a ring of stages
// in local memory, and runs ahead as far as that has room. The other two multiply them.
//
// If TEAM is 2, those two share the rows of every tile. If it is 1, they take tiles in turn, so
// that one writes its result while the other multiplies.
//
// With SPLIT, each element is a high and a low part, and a product is three of theirs.
//
// A_ALONG and B_ALONG say whether an operand's lines are contiguous. All lines start on chunks.
#define STRIP_COLUMNS 64
#include "wgmma_loader.h"
#include "wgmma_result.h"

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
    const TileTask tile = TILE_AT(task);
    end_tile(&sums);
    write_tile(&tile.out, &sums, strip, top + warp * STRIP_ROWS, maxima);
  }
}

// maxima is null, or gets the largest of each 64 elements of a result that is whole blocks wide.
// maps is null, or room for those of wgmma_map.h.
GROUP((1 + MULTIPLIERS) * WARPGROUP)
multiply_tiles(PACKED_PARAMETERS, global float* maxima, global uchar* maps) {
  UNPACK_PARAMETERS;
  DECLARE_SUMS();
  uint memory;
  RESERVE_LOCAL(memory, LOCAL_BYTES);
  if (get_local_id(0) < STAGES) {
    const Ring own = ring_at(memory, get_local_id(0), 0);
    start_signal(own.filled, maps != 0 ? 1 : WARPGROUP);
    start_signal(emptied(own), TEAM * WARPGROUP / WARP);
    show_local_memory();
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Asking one lane tells the assembler that a warp does not part here.
  const uint warpgroup = warp_from(get_local_id(0) / WARPGROUP, 0);
  if (warpgroup == 0) {
    KEEP_REGISTERS(56);
    if (!SPLIT && maps != 0) {
      load_mapped_tiles(ring_at(memory, 0, 0), ARGUMENTS, maps);
    } else {
      load_tiles(ring_at(memory, 0, 0), ARGUMENTS);
    }
  } else {
    TAKE_REGISTERS(224);
    multiply_own_tiles(ring_at(memory, 0, 0), warpgroup - 1, ARGUMENTS, maxima);
  }
}
