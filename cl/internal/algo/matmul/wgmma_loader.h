// What the warpgroup that loads does: it fills one stage after another, for all of its group's
// tasks.
#pragma once
#include "wgmma_map.h"
#include "wgmma_ring.h"

// On the first lap, this does not wait.
INLINE void await_emptied(Ring r) { await_end_of_phase(emptied(r), r.lap ^ 1); }

// Fills the next stage, of which depth steps exist.
INLINE void load_stage(Ring* ring, Copier* x, Copier* y, int depth, bool whole) {
  await_emptied(*ring);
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
    const TileTask tile = TILE_AT(task);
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

// The strips are free for the drafts of the maps, since no tile has been loaded yet.
INLINE void load_mapped_tiles(Ring ring, PARAMETERS, global uchar* maps) {
  if (get_local_id(0) >= WARP) return;
  const TileTask first = TILE_AT(0);
  maps += get_group_id(0) * 2 * MAP_BYTES;
  make_maps(maps, ring.memory + RING_BYTES, &first, m, n, k);
  if (get_local_id(0) != 0) return;

  for (uint task = get_group_id(0); task < tasks; task += get_num_groups(0)) {
    const TileTask tile = TILE_AT(task);
#pragma unroll 1
    for (int done = 0; done < tile.depth; done += STAGE_DEPTH) {
      await_emptied(ring);
      arrive_expecting(ring.filled, STAGE_BYTES);
      EACH_BELOW(i, STAGE_SLABS) {
        const uint slabs = ring.slabs + i * BOTH_SLABS;
        const int step = tile.first_step + done + i * SLAB_DEPTH;
        copy_mapped_slab(slabs, maps, ROWS, A_ALONG, tile.top, step, ring.filled);
        copy_mapped_slab(slabs + ROWS * ROW_BYTES, maps + MAP_BYTES, COLUMNS, B_ALONG, tile.left,
                         step, ring.filled);
      }
      advance(&ring);
    }
  }
}
