// The kernels of map.cl for GPUs. A work-item takes QUADS quads of consecutive results, a group's
// width apart, so that narrow types keep memory busy too.
#pragma once
#include "quad_formula.h"
#include "short_walk.h"
#include "store.h"

#define AS_LOAD_ARRAY(name, type, element, view) \
  READ_QUAD(element, loaded->name, in.name, quad, view)
#define AS_LOAD_SCALAR(name, type)
INLINE void load_quad(Loaded* loaded, Inputs in, const Quad* quad){INPUTS(AS_LOAD)}

INLINE void store_quad(global STORED(U) * out, Inputs in, const Loaded* loaded, const Quad* quad) {
  T results[4];
  FOR_LANES(lane) results[lane] = formula_in(loaded, in, lane);
  if (quad->vectors & 1) {
    store4(out, quad->lanes[0].of[0], results);
    return;
  }
  FOR_LANES(lane) {
    if (lane < quad->count) store(out, quad->lanes[lane].of[0], results[lane]);
  }
}

INLINE void map_quads(global STORED(U) * out, Inputs in, Place start, const Quad* quads) {
  Loaded loaded[QUADS];
  in = inputs_from(in, start);
  UNROLLED for (int i = 0; i < QUADS; i++) load_quad(loaded + i, in, quads + i);
  UNROLLED for (int i = 0; i < QUADS; i++) store_quad(out + start.of[0], in, loaded + i, quads + i);
}

GROUP(ITEMS)
map_packed(long n EACH_VIEW(OFFSET_PARAMETER), global STORED(U) * out INPUTS(AS_PARAMETER)) {
  enum { APART = 4 * ITEMS };
  const Inputs in = {INPUTS(AS_NAME)};
  const Place origin = OFFSETS;
  const long first = (long)get_group_id(0) * (QUADS * APART) + 4 * get_local_id(0);
  if (first + (QUADS - 1) * APART + 4 <= n) {
    Quad quads[QUADS];
    UNROLLED for (int i = 0; i < QUADS; i++) {
      quads[i].vectors = UINT_MAX;
      FOR_VIEWS(view) quads[i].lanes[0].of[view] = i * APART;
    }
    map_quads(out, in, moved(origin, unit_step(), first), quads);
    return;
  }
#pragma nounroll
  for (int i = 0; i < 4 * QUADS; i++) {
    const long turn = first + i / 4 * APART + i % 4;
    if (turn < n) store(out, origin.of[0] + turn, formula_at(in, origin, unit_step(), turn));
  }
}

// The first turn of a task's quad, which may be past the end. The turns are seen as rows, and the
// tasks go through tiles of these rows. The numbers are those of tiling.numbers in groups.go.
INLINE uint turn_in_tiles(uint task, int8 tiling) {
  const uint width = tiling.s0, strip_bits = tiling.s1, height = tiling.s2, strips = tiling.s5;
  const uint strip = task >> strip_bits, tile = divided(strip, tiling.s3, tiling.s4);
  const uint band = divided(tile, tiling.s6, tiling.s7);
  const uint row = band * height + (strip - tile * height);
  const uint quad = (tile - band * strips) << strip_bits | (task - (strip << strip_bits));
  // A row's quads start and end at a multiple of SECTOR, so that memory is written in whole
  // sectors.
  enum { SECTOR = 8 };
  const uint start = (row * width + SECTOR - 1) & -SECTOR,
             end = ((row + 1) * width + SECTOR - 1) & -SECTOR;
  return start + 4 * quad < end ? start + 4 * quad : UINT_MAX;
}

GROUP(ITEMS)
map_strided(uint tasks, int8 tiling, SHORT_WALK_PARAMETERS,
            global STORED(U) * out INPUTS(AS_PARAMETER)) {
  const Inputs in = {INPUTS(AS_NAME)};
  const ShortWalk walk = SHORT_WALK;
  const Place start = OFFSETS;
  Quad quads[QUADS];
  UNROLLED for (int i = 0; i < QUADS; i++) {
    const uint task = ((uint)get_group_id(0) * QUADS + i) * ITEMS + (uint)get_local_id(0);
    const uint turn = task >= tasks    ? turns
                      : tiling.s0 == 0 ? 4 * task
                                       : turn_in_tiles(task, tiling);
    if (QUADS == 1 && turn >= turns) return;
    quads[i] = quad_at(&walk, min(turn, turns));
  }
  map_quads(out, in, start, quads);
}
