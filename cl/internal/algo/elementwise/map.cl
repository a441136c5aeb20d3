// out = FORMULA for n elements, stored as type U. A work-item takes RUN consecutive elements.
#include "formula.h"
#include "store.h"

#if SERIAL
INLINE void map_run(global STORED(U) * out, Inputs in, Place at, Place step, long count) {
  for (long i = 0; i < count; i++) {
    store(out, at.of[0] + i * step.of[0], formula_at(in, at, step, i));
  }
}
#else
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
#endif

// Every array is dense, and on a GPU aligned for vectors.
GROUP(ITEMS)
map_packed(long n EACH_VIEW(OFFSET_PARAMETER), global STORED(U) * out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Place first = OFFSETS, step = unit_step(), at = moved(first, step, task * RUN);
    const int count = min((long)RUN, n - task * RUN);
#if SERIAL
    map_run(out, in, at, step, count);
#else
    if (count == 4) {
      map_quad(out, in, at, step, 4, true);
    } else {
#pragma nounroll
      for (int i = 0; i < count; i++) store(out, at.of[0] + i, formula_at(in, at, step, i));
    }
#endif
  }
}

// The arrays have any layouts. On a GPU, a task stays within one run along the innermost axis.
GROUP(ITEMS)
map_strided(long tasks, long n, WALK_PARAMETERS, global STORED(U) * out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, tasks) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Walk walk = WALK;
    const Place step = step_along(&walk, 0);
#if SERIAL
    const long start = task * RUN, end = min(start + RUN, n);
    FOR_RUNS(run, &walk, walk.start, rank, start, end) {
      if (is_unit(step, 0)) {  // the compiler makes vector code only for a known step
        map_run(out, in, run.at, unit_step(), run.count);
      } else {
        map_run(out, in, run.at, step, run.count);
      }
    }
#else
    const long width = walk.sizes[0], quads = (width + 3) / 4;
    const long row = quotient(task, quads), column = 4 * (task - row * quads);
    const Place at = moved(seek(&walk, walk.start, 1, rank, row), step, column);
    map_quad(out, in, at, step, min(width - column, 4L), false);
#endif
  }
}
