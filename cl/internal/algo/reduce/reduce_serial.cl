// One pass of a reduction of FORMULA, for CPUs. A work-item follows memory: along one line, or down
// a band of neighbouring lines. It keeps independent running results, which the compiler makes
// vectors of where the step is known.
#include "formula.h"
#include "op.h"
#include "pass.h"

// Takes whole rounds of LANES neighbours from a run, and returns how many elements that was.
INLINE long take_rounds(T* total, T* error, Inputs in, Run run) {
  T totals[LANES], errors[LANES];
  for (int lane = 0; lane < LANES; lane++) {
    totals[lane] = identity();
    errors[lane] = 0;
  }
  long i = 0;
  for (; i + LANES <= run.count; i += LANES) {
#pragma nounroll
    for (int lane = 0; lane < LANES; lane++) {
      accumulate(totals + lane, errors + lane, formula_at(in, run.at, unit_step(), i + lane));
    }
  }
  for (int lane = 0; lane < LANES; lane++) totals[lane] = settled(totals[lane], errors[lane]);
#pragma unroll
  for (int reach = LANES / 2; reach > 0; reach /= 2) {
    for (int lane = 0; lane < reach; lane++) {
      totals[lane] = combine(totals[lane], totals[lane + reach]);
    }
  }
  accumulate(total, error, totals[0]);
  return i;
}

GROUP(1) reduce_along(PASS_PARAMETERS, global T* out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, tasks) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Walk walk = WALK;
    const Chunk c = chunk_at(&walk, task, length, lines, chunk, line_axes);
    const Place step = step_along(&walk, 0);
    T total = identity(), error = 0;
    FOR_RUNS(run, &walk, c.line, line_axes, c.start, c.end) {
      const bool by_lanes = COMMUTATIVE && run.count >= LANES && is_unit(step, 1);
      long i = by_lanes ? take_rounds(&total, &error, in, run) : 0;
#pragma nounroll
      for (; i < run.count; i++) accumulate(&total, &error, formula_at(in, run.at, step, i));
    }
    out[c.result] = settled(total, error);
  }
}

INLINE void take_band(T* totals, T* errors, Inputs in, Place at, Place step, int width) {
  for (int j = 0; j < width; j++) accumulate(totals + j, errors + j, formula_at(in, at, step, j));
}

// A task is one chunk of up to BAND_WIDTH lines, which are neighbours along the axis after a
// line's.
GROUP(1) reduce_across(PASS_PARAMETERS, global T* out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, tasks) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Walk walk = WALK;
    const Band band = band_at(task, walk.sizes[line_axes]);
    const Chunk c = chunk_at(&walk, band.first, length, lines, chunk, line_axes);
    const Place step = step_along(&walk, line_axes);
    T totals[BAND_WIDTH], errors[BAND_WIDTH];
    for (int j = 0; j < BAND_WIDTH; j++) {
      totals[j] = identity();
      errors[j] = 0;
    }
    for (long i = c.start; i < c.end; i++) {
      const Place at = seek(&walk, c.line, 0, line_axes, i);
      if (is_unit(step, 1)) {
        take_band(totals, errors, in, at, unit_step(), band.width);
      } else {
        take_band(totals, errors, in, at, step, band.width);
      }
    }
    for (int j = 0; j < band.width; j++) {
      out[c.result + j * step.of[0]] = settled(totals[j], errors[j]);
    }
  }
}
