// How the loading warpgroup copies an operand to local memory, a slab at a time.
//
// A slab is panels of 64 lines. A panel is 64 rows of 128 bytes, in which wgmma wants chunk c of row r
// at place c ^ r % 8. If the lines are contiguous, a row is a piece of one. Otherwise a row is one step
// of k. The row of a split operand has the high parts of its steps, and then their low parts, which in
// global memory lie half a pitch later.
#pragma once
#include "matmul.h"
#include "tensor_ptx.h"
#include "wgmma_ptx.h"

#define ROW_BYTES 128
#define ROW_CHUNKS (ROW_BYTES / CHUNK)
#define PANEL_BYTES (BLOCK * ROW_BYTES)
#define PASS_ROWS (WARPGROUP / ROW_CHUNKS)  // the rows that the warpgroup copies at once
#define PANEL_PASSES (BLOCK / PASS_ROWS)
#define LINE_CHUNKS (SPLIT ? ROW_CHUNKS / 2 : ROW_CHUNKS)
#define SLAB_DEPTH (LINE_CHUNKS * PER_CHUNK)

// An item's share in copying slabs: one chunk of every PASS_ROWS rows.
typedef struct {
  global const ELEMENT* next;
  long pitch;
  int lines_left;  // from next on
} Copier;

INLINE int own_row(void) { return get_local_id(0) % WARPGROUP / ROW_CHUNKS; }
INLINE int own_chunk(void) { return get_local_id(0) % ROW_CHUNKS; }
INLINE int own_position(void) { return own_chunk() % LINE_CHUNKS * PER_CHUNK; }

INLINE Copier start_copier(const Operand* x, bool along) {
  const long pitch = along ? x->line_stride : x->depth_stride;
  const long part = own_chunk() / LINE_CHUNKS * (pitch >> 1);
  const Copier c = {x->data + own_row() * pitch + part + own_position(), pitch,
                    x->lines - (along ? own_row() : own_position())};
  return c;
}

INLINE uint bytes_of(int elements) { return clamp(elements, 0, PER_CHUNK) * SIZE; }

// Starts to copy the next slab, of which depth steps exist. The other steps become zeros, and
// lines that do not exist may hold anything.
INLINE void copy_slab(uint slab, Copier* c, int lines, bool along, int depth) {
  const uint to = slab + own_row() * ROW_BYTES + (own_chunk() ^ own_row() % 8) * CHUNK;
  const long step = PASS_ROWS * c->pitch;
  global const ELEMENT* from = c->next;
  if (along && depth >= SLAB_DEPTH) {
    EACH_BELOW(pass, lines / PASS_ROWS) {
      copy_chunk_if(to + pass * PASS_ROWS * ROW_BYTES, from, pass * PASS_ROWS < c->lines_left);
      from += step;
    }
  } else if (along) {
#pragma unroll 1
    for (int row = 0; row < c->lines_left; row += PASS_ROWS, from += step) {
      copy_bytes(to + row * ROW_BYTES, from, bytes_of(depth - own_position()));
    }
  } else if (depth >= SLAB_DEPTH && c->lines_left % PER_CHUNK == 0) {
    EACH_BELOW(pass, PANEL_PASSES) {
      EACH_BELOW(panel, lines / BLOCK) {
        copy_chunk_if(to + panel * PANEL_BYTES + pass * PASS_ROWS * ROW_BYTES, from + panel * BLOCK,
                      panel * BLOCK < c->lines_left);
      }
      from += step;
    }
  } else {
#pragma unroll 1
    for (int row = 0; row < BLOCK; row += PASS_ROWS, from += step) {
      EACH_BELOW(panel, lines / BLOCK) {
        const int left = own_row() + row < depth ? c->lines_left - panel * BLOCK : 0;
        copy_bytes(to + panel * PANEL_BYTES + row * ROW_BYTES, from + panel * BLOCK, bytes_of(left));
      }
    }
  }
  c->next += along ? SLAB_DEPTH : SLAB_DEPTH * c->pitch;
}

// What one wgmma reads is a layer of a slab, 32 bytes of each line deep. This moves a descriptor on
// to a layer and a panel.
#define LAYERS 4
INLINE ulong layer_of(ulong descriptor, bool along, int layer, int panel) {
  return descriptor + (layer * (along ? ROW_BYTES : PANEL_BYTES) / LAYERS + panel * PANEL_BYTES) / 16;
}
