// The kernels of map.cl for GPUs. A work-item takes quads of consecutive results.
#pragma once
#include "quad_formula.h"
#include "store.h"

INLINE void store_quad(global STORED(U) * out, Inputs in, const Loaded* loaded, const Quad* quad) {
  T results[4];
  FOR_LANES(lane) results[lane] = formula_in(loaded, in, lane);
  if (is_vector(quad, 0)) {
    store4(out, quad->at.of[0], results);
    return;
  }
  FOR_LANES(lane) {
    if (lane < quad->count) store(out, lane_in(quad, 0, lane), results[lane]);
  }
}

// An item takes QUADS of them, a group's width apart, so that narrow types keep memory busy too.
GROUP(ITEMS)
map_packed(long n EACH_VIEW(OFFSET_PARAMETER), global STORED(U) * out INPUTS(AS_PARAMETER)) {
  enum { APART = 4 * ITEMS };
  const Inputs in = {INPUTS(AS_NAME)};
  const Place origin = OFFSETS;
  const long first = (long)get_group_id(0) * (QUADS * APART) + 4 * get_local_id(0);
  if (first + (QUADS - 1) * APART + 4 <= n) {
    Quad quads[QUADS];
    Loaded loaded[QUADS];
    UNROLLED for (int i = 0; i < QUADS; i++) {
      quads[i] = packed_quad(moved(origin, unit_step(), first + i * APART));
      load_quad(loaded + i, in, quads + i);
    }
    UNROLLED for (int i = 0; i < QUADS; i++) store_quad(out, in, loaded + i, quads + i);
    return;
  }
#pragma nounroll
  for (int i = 0; i < 4 * QUADS; i++) {
    const long turn = first + i / 4 * APART + i % 4;
    if (turn < n) store(out, origin.of[0] + turn, formula_at(in, origin, unit_step(), turn));
  }
}

// The first turn of a task's quad, or n if it has none. The turns are seen as rows of a width, and
// the tasks go through tiles of these rows; see tiling in groups.go.
INLINE long turn_in_tiles(long task, long n, long width, int height, int strip_bits, long strips) {
  const long strip = task >> strip_bits, tile = quotient(strip, height);
  const long band = quotient(tile, strips), row = band * height + (strip - tile * height);
  const long quad = (tile - band * strips) << strip_bits | (task & ((1 << strip_bits) - 1));
  const long turn = (row * width + 3 & ~3L) + 4 * quad;
  return turn < (row + 1) * width ? turn : n;
}

GROUP(ITEMS)
map_strided(long n, long width, int height, int strip_bits, long strips, WALK_PARAMETERS,
            global STORED(U) * out INPUTS(AS_PARAMETER)) {
  const long task = (long)get_group_id(0) * ITEMS + get_local_id(0);
  const long turn =
      height == 0 ? 4 * task : turn_in_tiles(task, n, width, height, strip_bits, strips);
  if (turn >= n) return;
  const Inputs in = {INPUTS(AS_NAME)};
  const Walk walk = WALK;
  const Quad quad = quad_at(&walk, turn, n);
  Loaded loaded;
  load_quad(&loaded, in, &quad);
  store_quad(out, in, &loaded, &quad);
}
