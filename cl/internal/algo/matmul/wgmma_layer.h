// How a warpgroup that multiplies finds its operands in a slab.
#pragma once
#include "wgmma_slab.h"

// What one wgmma reads is a layer of a slab, 32 bytes of each line deep. This moves a descriptor on
// to a layer, and by some lines, which are whole blocks.
#define LAYERS 4
INLINE ulong layer_of(ulong descriptor, bool along, int layer, int lines) {
  return descriptor + (layer * (along ? ROW_BYTES : PANEL_BYTES) / LAYERS + lines * ROW_BYTES) / 16;
}

// A value that the assembler must keep in a register, and cannot work out again in every turn of a
// loop.
INLINE uint kept(uint value) { return warp_from(value, get_local_id(0) % WARP); }

// Where in a slab a lane starts to read the floats of 16 lines, from a first one on.
INLINE uint lane_offset(bool along, uint first) {
  const uint lane = get_local_id(0) % WARP, line = first + lane / 4;
  const uint in_panel =
      chunk_in(0, lane % 4, line % PANEL_LINES / PER_CHUNK) + line % PER_CHUNK * SIZE;
  const uint offset = along ? chunk_in(0, first + lane % 16, lane / 16)
                            : line / PANEL_LINES * PANEL_BYTES + in_panel;
  return kept(offset);
}

// The address that is some rows and chunks from one whose own numbers share no bit with those.
INLINE uint shifted(uint address, uint rows, uint chunks) {
  return (address ^ (chunks ^ rows % 8) * CHUNK) + rows * ROW_BYTES;
}

// A lane's floats of a layer. They are rounded, since wgmma would cut them off.
INLINE uint4 load_layer(uint address, bool along, int layer) {
  uint4 x;
  if (along) {
    x = warp_load_blocks(shifted(address, 0, 2 * layer));
  } else {
    x = (uint4)(load_word(shifted(address, 8 * layer, 0)),
                load_word(shifted(address, 8 * layer, 2)),
                load_word(shifted(address, 8 * layer + 4, 0)),
                load_word(shifted(address, 8 * layer + 4, 2)));
  }
  return (uint4)(round_to_tf32(x.x), round_to_tf32(x.y), round_to_tf32(x.z), round_to_tf32(x.w));
}
