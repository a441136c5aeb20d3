// The kernels of map.cl for CPUs. A work-item takes RUN consecutive elements.
#pragma once
#include "formula.h"
#include "store.h"

INLINE void map_run(global STORED(U) * out, Inputs in, Place at, Place step, long count) {
  for (long i = 0; i < count; i++) {
    store(out, at.of[0] + i * step.of[0], formula_at(in, at, step, i));
  }
}

GROUP(1)
map_packed(long n EACH_VIEW(OFFSET_PARAMETER), global STORED(U) * out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Place first = OFFSETS, step = unit_step(), at = moved(first, step, task * RUN);
    map_run(out, in, at, step, min((long)RUN, n - task * RUN));
  }
}

GROUP(1)
map_strided(long tasks, long n, WALK_PARAMETERS, global STORED(U) * out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, tasks) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Walk walk = WALK;
    const Place step = step_along(&walk, 0);
    const long start = task * RUN, end = min(start + RUN, n);
    FOR_RUNS(run, &walk, walk.start, rank, start, end) {
      if (is_unit(step, 0)) {  // the compiler makes vector code only for a known step
        map_run(out, in, run.at, unit_step(), run.count);
      } else {
        map_run(out, in, run.at, step, run.count);
      }
    }
  }
}
