// An operand's way from global memory, through registers, to a slab in local memory. That is DEPTH
// steps of k, each with the lines side by side.
#pragma once
#include "matmul.h"

// The quads of a slab, and how many each item carries to local memory.
#define QUADS(lines) ((lines)*DEPTH / 4)
#define CARRIED(lines) ((QUADS(lines) + ITEMS - 1) / ITEMS)

// A spare quad after each step of k spreads transposing writes over the banks.
#define PITCH(lines) ((lines) / 4 + 1)
#define SLAB(lines) (DEPTH * PITCH(lines))

// Neighbouring items take this many steps of a contiguous line. Memory delivers no less than 32
// bytes.
#define TOGETHER (256 / WIDTH(T))

// Where in a slab an item's i-th quad starts. Neighbouring items follow global memory. A quad is
// four neighbouring lines at one step, unless it is deep: then it is four steps of one line.
typedef struct {
  int line, step;
  bool exists;
} Spot;

INLINE Spot spot_of(int i, int lines, bool along, bool deep) {
  const uint quad = i * ITEMS + get_local_id(0);
  const uint quad_steps = deep ? 4 : 1, quad_lines = deep ? 1 : 4;
  const uint neighbours = along ? TOGETHER / quad_steps : 1, across = lines / quad_lines;
  const uint run = quad / neighbours;
  const Spot spot = {run % across * quad_lines,
                     (run / across * neighbours + quad % neighbours) * quad_steps,
                     QUADS(lines) % ITEMS == 0 || quad < QUADS(lines)};
  return spot;
}

// Whether all slabs of a depth can be read in vectors.
INLINE bool in_vectors(const Operand* x, bool along, int depth) {
  return x->aligned && (along ? depth : x->lines) % 4 == 0;
}

INLINE void read_quads(T4* quads, const Operand* x, int lines, bool along, bool vectors, int left) {
  const long line_stride = along ? x->line_stride : 1, depth_stride = along ? 1 : x->depth_stride;
  UNROLLED for (int i = 0; i < CARRIED(lines); i++) {
    const Spot p = spot_of(i, lines, along, along && vectors);
    const int line = vectors ? min(p.line, x->lines - (along ? 1 : 4)) : p.line;
    global const ELEMENT* first = x->data + line * line_stride + p.step * depth_stride;
    const bool exists = p.exists && (left == DEPTH || p.step < left);
    if (vectors) {
      quads[i] = exists ? load4(first, 0) : 0;
    } else {
      quads[i] = load_up_to_4(first, line_stride, exists ? x->lines - line : 0);
    }
  }
}

// An item's quads of both operands.
typedef struct {
  T4 a[CARRIED(ROWS)], b[CARRIED(COLUMNS)];
} Quads;

// Reads the next slab, of which left steps exist, and moves the operands past it. Steps that do not
// exist are zero. Lines that do not exist may hold anything. The branch also keeps NVIDIA's
// assembler from putting the reads off until their values are needed.
INLINE void fetch(Quads* quads, TileTask* tile, bool vectors, int left) {
  if (left >= DEPTH) {
    read_quads(quads->a, &tile->a, ROWS, A_ALONG, vectors, DEPTH);
    read_quads(quads->b, &tile->b, COLUMNS, B_ALONG, vectors, DEPTH);
  } else if (left > 0) {
    read_quads(quads->a, &tile->a, ROWS, A_ALONG, vectors, left);
    read_quads(quads->b, &tile->b, COLUMNS, B_ALONG, vectors, left);
  }
  tile->a.data += A_ALONG ? DEPTH : DEPTH * tile->a.depth_stride;
  tile->b.data += B_ALONG ? DEPTH : DEPTH * tile->b.depth_stride;
}

INLINE void stash_quads(local T4* slab, const T4* quads, int lines, bool along, bool vectors) {
  UNROLLED for (int i = 0; i < CARRIED(lines); i++) {
    const Spot p = spot_of(i, lines, along, along && vectors);
    if (p.exists && along && vectors) {
      local T* first = (local T*)(slab + p.step * PITCH(lines)) + p.line;
      first[0] = quads[i].x;
      first[4 * PITCH(lines)] = quads[i].y;
      first[8 * PITCH(lines)] = quads[i].z;
      first[12 * PITCH(lines)] = quads[i].w;
    } else if (p.exists) {
      slab[p.step * PITCH(lines) + p.line / 4] = quads[i];
    }
  }
}

// Puts what fetch has read into a's slab, and b's after it.
INLINE void stash(local T4* slabs, const Quads* quads, bool vectors) {
  stash_quads(slabs, quads->a, ROWS, A_ALONG, vectors);
  stash_quads(slabs + SLAB(ROWS), quads->b, COLUMNS, B_ALONG, vectors);
}
