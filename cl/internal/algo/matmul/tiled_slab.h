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

// Neighbouring items take this many quads of a contiguous line. Memory delivers no less than 32 bytes.
#define TOGETHER (64 / WIDTH(T))

// Where in a slab an item's i-th quad starts. Neighbouring items follow global memory.
typedef struct {
  int line, step;
  bool exists;
} Spot;

INLINE Spot spot_of(int i, int lines, bool along) {
  const uint quad = i * ITEMS + get_local_id(0), run = quad / TOGETHER;
  const int line = along ? run % lines : quad % (lines / 4) * 4;
  const int step = along ? (run / lines * TOGETHER + quad % TOGETHER) * 4 : quad / (lines / 4);
  const Spot spot = {line, step, QUADS(lines) % ITEMS == 0 || quad < QUADS(lines)};
  return spot;
}

// Reads an item's quads of the next slab, of which left steps exist, and moves x past it.
// Steps that do not exist are zero. Lines that do not exist may hold anything.
INLINE void fetch(T4* quads, Operand* x, int lines, bool along, int left) {
  const long line_stride = along ? x->line_stride : 1, depth_stride = along ? 1 : x->depth_stride;
  if (x->aligned && (along || x->lines % 4 == 0) && left >= DEPTH) {
    UNROLLED for (int i = 0; i < CARRIED(lines); i++) {
      const Spot p = spot_of(i, lines, along);
      const int line = min(p.line, x->lines - (along ? 1 : 4));
      if (p.exists) quads[i] = load4(x->data, line * line_stride + p.step * depth_stride);
    }
  } else if ((along || x->lines == lines) && left >= DEPTH) {
    UNROLLED for (int i = 0; i < CARRIED(lines); i++) {
      const Spot p = spot_of(i, lines, along);
      const int line = along ? min(p.line, x->lines - 1) : p.line;
      if (p.exists) quads[i] = load_up_to_4(x->data, line * line_stride + p.step * depth_stride, 4);
    }
  } else {
    UNROLLED for (int i = 0; i < CARRIED(lines); i++) {
      const Spot p = spot_of(i, lines, along);
      const int steps = left - p.step, others = x->lines - p.line;
      const int count = along ? (others > 0 ? steps : 0) : (steps > 0 ? others : 0);
      if (p.exists) {
        quads[i] = load_up_to_4(x->data, p.line * line_stride + p.step * depth_stride, count);
      }
    }
  }
  x->data += DEPTH * depth_stride;
}

// Puts what fetch has read into a slab.
INLINE void stash(local T4* slab, const T4* quads, int lines, bool along) {
  UNROLLED for (int i = 0; i < CARRIED(lines); i++) {
    const Spot p = spot_of(i, lines, along);
    if (p.exists && along) {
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
