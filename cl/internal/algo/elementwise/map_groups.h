// The kernels of map.cl for GPUs. A work-item takes four consecutive elements.
#pragma once
#include "quad.h"
#include "store.h"

INLINE void map_quad(global STORED(U) * out, Inputs in, Place at, Place step, int count,
                     bool packed) {
  T results[4];
  formula4_at(results, in, at, step, count, packed);
  if (packed || has_vector(at, step, count, 0)) {
    store4(out, at.of[0], results);
    return;
  }
  UNROLLED for (int lane = 0; lane < 4; lane++) {
    if (lane < count) store(out, at.of[0] + lane * step.of[0], results[lane]);
  }
}

GROUP(ITEMS)
map_packed(long n EACH_VIEW(OFFSET_PARAMETER), global STORED(U) * out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Place first = OFFSETS, step = unit_step(), at = moved(first, step, task * RUN);
    const int count = min((long)RUN, n - task * RUN);
    if (count == 4) {
      map_quad(out, in, at, step, 4, true);
    } else {
#pragma nounroll
      for (int i = 0; i < count; i++) store(out, at.of[0] + i, formula_at(in, at, step, i));
    }
  }
}

GROUP(ITEMS)
map_strided(long tasks, WALK_PARAMETERS, global STORED(U) * out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, tasks) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Walk walk = WALK;
    const Place step = step_along(&walk, 0);
    const long width = walk.sizes[0], quads = (width + 3) / 4;
    const long row = quotient(task, quads), column = 4 * (task - row * quads);
    const Place at = moved(seek(&walk, walk.start, 1, rank, row), step, column);
    map_quad(out, in, at, step, min(width - column, 4L), false);
  }
}
