// How the loading warpgroup copies an operand to local memory, a slab at a time.
//
// A slab is rows of 128 bytes, in which wgmma wants chunk c of row r at place c ^ r % 8. If the
// lines are contiguous, a row is a piece of one. Otherwise a row is one step of k, of as many lines
// as fit, and the rows of those lines are a panel. The row of a split operand has the high parts of
// its steps, and then their low parts, which in global memory lie half a pitch later.
#pragma once
#include "matmul.h"
#include "tensor_ptx.h"
#include "wgmma_ptx.h"

#define ROW_BYTES 128
#define ROW_CHUNKS (ROW_BYTES / CHUNK)
#define PASS_ROWS (WARPGROUP / ROW_CHUNKS)  // the rows that the warpgroup copies at once
#define LINE_CHUNKS (SPLIT ? ROW_CHUNKS / 2 : ROW_CHUNKS)
#define SLAB_DEPTH (LINE_CHUNKS * PER_CHUNK)
#define PANEL_LINES (ROW_BYTES / SIZE)
#define PANEL_BYTES (SLAB_DEPTH * ROW_BYTES)

INLINE uint chunk_in(uint slab, uint row, uint chunk) {
  return slab + row * ROW_BYTES + (chunk ^ row % 8) * CHUNK;
}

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

// Whether the edge of the matrix cuts no chunk of a slab that has all its steps.
INLINE bool has_whole_chunks(const Operand* x, bool along) {
  return along || x->lines % PER_CHUNK == 0;
}

// Starts to copy the next slab, of which depth steps exist. The other steps become zeros, and
// lines that do not exist may hold anything. It is faster if it knows that all steps and chunks are
// whole.
INLINE void copy_slab(uint slab, Copier* c, int lines, bool along, int depth, bool whole) {
  const uint first = chunk_in(slab, own_row(), own_chunk());
  const int passes = (along ? lines : SLAB_DEPTH) / PASS_ROWS;
  const int panels = along ? 1 : lines / PANEL_LINES;
  global const ELEMENT* from = c->next;
  EACH_BELOW(pass, passes) {
    EACH_BELOW(panel, panels) {
      const int row = pass * PASS_ROWS, line = along ? row : panel * PANEL_LINES;
      const uint to = first + panel * PANEL_BYTES + row * ROW_BYTES;
      const int across = own_row() + row < depth ? c->lines_left - line : 0;
      if (whole) {
        copy_chunk_if(to, from + panel * PANEL_LINES, line < c->lines_left);
      } else if (line < c->lines_left) {
        copy_bytes(to, from + panel * PANEL_LINES,
                   bytes_of(along ? depth - own_position() : across));
      }
    }
    from += PASS_ROWS * c->pitch;
  }
  c->next += along ? SLAB_DEPTH : SLAB_DEPTH * c->pitch;
}
