// One pass of a reduction of FORMULA, for CPUs. A work-item follows memory: along one line, or down
// a band of neighbouring lines. It keeps independent running results, which the compiler makes
// vectors of where the step is known.
#include "formula.h"
#include "op.h"
#include "pass.h"

// So few steps lose almost nothing, so only their result is added with compensation.
#define PLAIN_STEPS 8

INLINE void set_all(T* values, int count, T value) {
  for (int i = 0; i < count; i++) values[i] = value;
}

// Combines each of count values with one of as many neighbouring elements.
INLINE void take(T* values, int count, Inputs in, Place at, Place step) {
  for (int i = 0; i < count; i++) values[i] = combine(values[i], formula_at(in, at, step, i));
}

INLINE void accumulate_all(T* totals, T* errors, const T* values, int count) {
  for (int i = 0; i < count; i++) accumulate(totals + i, errors + i, values[i]);
}

// Takes whole rounds of LANES neighbours from a run, and returns how many elements that was.
INLINE long take_rounds(T* total, T* error, Inputs in, Run run) {
  T totals[LANES], errors[LANES], plain[LANES];
  set_all(totals, LANES, identity());
  set_all(errors, LANES, 0);
  const long count = run.count / LANES * LANES;
  for (long first = 0; first < count; first += PLAIN_STEPS * LANES) {
    set_all(plain, LANES, identity());
#pragma nounroll
    for (long i = first; i < min(first + PLAIN_STEPS * LANES, count); i += LANES) {
      take(plain, LANES, in, moved(run.at, unit_step(), i), unit_step());
    }
    accumulate_all(totals, errors, plain, LANES);
  }
  for (int lane = 0; lane < LANES; lane++) totals[lane] = settled(totals[lane], errors[lane]);
#pragma unroll
  for (int reach = LANES / 2; reach > 0; reach /= 2) {
    for (int lane = 0; lane < reach; lane++) {
      totals[lane] = combine(totals[lane], totals[lane + reach]);
    }
  }
  accumulate(total, error, totals[0]);
  return count;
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

// A task is one chunk of up to BAND_WIDTH lines, which are neighbours along the axis after a
// line's.
GROUP(1) reduce_across(PASS_PARAMETERS, global T* out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, tasks) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Walk walk = WALK;
    const Band band = band_at(task, walk.sizes[line_axes]);
    const Chunk c = chunk_at(&walk, band.first, length, lines, chunk, line_axes);
    const Place step = step_along(&walk, line_axes);
    T totals[BAND_WIDTH], errors[BAND_WIDTH], plain[BAND_WIDTH];
    set_all(totals, BAND_WIDTH, identity());
    set_all(errors, BAND_WIDTH, 0);
    for (long first = c.start; first < c.end; first += PLAIN_STEPS) {
      set_all(plain, BAND_WIDTH, identity());
#pragma nounroll
      for (long i = first; i < min(first + PLAIN_STEPS, c.end); i++) {
        const Place at = seek(&walk, c.line, 0, line_axes, i);
        if (is_unit(step, 1)) {
          take(plain, band.width, in, at, unit_step());
        } else {
          take(plain, band.width, in, at, step);
        }
      }
      accumulate_all(totals, errors, plain, band.width);
    }
    for (int j = 0; j < band.width; j++) {
      out[c.result + j * step.of[0]] = settled(totals[j], errors[j]);
    }
  }
}
