// The ring of stages through which slabs pass from the warpgroup that loads to those that multiply.
// A stage has STAGE_SLABS slabs of each operand. A small tile takes two, since each stage costs
// some waiting.
#pragma once
#include "tensor_strip.h"
#include "wgmma_slab.h"

#define MULTIPLIERS 2
#define BOTH_SLABS ((ROWS + COLUMNS) * ROW_BYTES)  // a's, and then b's
#define STAGE_BYTES (STAGE_SLABS * BOTH_SLABS)
#define STAGE_DEPTH (STAGE_SLABS * SLAB_DEPTH)

// Local memory has the ring, a strip for each warp that multiplies, and two signals for each stage.
#define RING_BYTES (192 << 10)
#define STAGES (RING_BYTES / STAGE_BYTES)
#define SIGNALS (RING_BYTES + MULTIPLIERS * WARPGROUP / WARP * STRIP_BYTES)
#define LOCAL_BYTES (SIGNALS + 2 * STAGES * SIGNAL_BYTES)

// Where a warpgroup stands in the ring.
typedef struct {
  uint memory;
  uint slabs, filled;  // the stage's first slab, and its first signal
  uint lap;            // 0 or 1
} Ring;

INLINE Ring ring_at(uint memory, uint stage, uint lap) {
  const Ring r = {memory, memory + stage * STAGE_BYTES, memory + SIGNALS + stage * SIGNAL_BYTES,
                  lap};
  return r;
}

INLINE uint emptied(Ring r) { return r.filled + STAGES * SIGNAL_BYTES; }

INLINE void advance(Ring* r) {
  r->slabs += STAGE_BYTES;
  r->filled += SIGNAL_BYTES;
  if (r->slabs == r->memory + STAGES * STAGE_BYTES) *r = ring_at(r->memory, 0, r->lap ^ 1);
}

INLINE void skip_tile(Ring* r, uint depth) {
  const uint stages =
      (r->slabs - r->memory) / STAGE_BYTES + (depth + STAGE_DEPTH - 1) / STAGE_DEPTH;
  *r = ring_at(r->memory, stages % STAGES, r->lap ^ stages / STAGES % 2);
}

// Each warp that multiplies tells the loader when it has done with a stage.
INLINE void give_back(uint emptied) {
  if (get_local_id(0) % WARP == 0) arrive(emptied);
}

INLINE void await_filled(Ring r) {
  await_end_of_phase(r.filled, r.lap);
  show_local_memory();
}
