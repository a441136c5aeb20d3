// A loop over VIEWS arrays together, each with strides of its own. It matches package layout.
// Axis 0 is the innermost, and axes that could be merged have been, so most walks have one or two.
#pragma once
#include "common.h"

// A position in each array, or a step from one to the next, in elements.
typedef struct {
  long of[VIEWS];
} Place;

typedef struct {
  long sizes[MAX_AXES];
  long strides[VIEWS][MAX_AXES];
  Place start;
  int rank;
} Walk;

// A kernel takes WALK_PARAMETERS, and gathers them with "const Walk walk = WALK".
#define STRIDES_PARAMETER(view) , STRIDES strides_##view
#define OFFSET_PARAMETER(view) , long offset_##view
#define WALK_PARAMETERS \
  long8 sizes EACH_VIEW(STRIDES_PARAMETER) EACH_VIEW(OFFSET_PARAMETER), int rank

// clang-format off
#define UNPACKED(v) {v.s0, v.s1, v.s2, v.s3, v.s4, v.s5, v.s6, v.s7}
#define STRIDES_VALUE(view) UNPACKED(strides_##view),
#define OFFSET_VALUE(view) offset_##view,
#define OFFSETS {{EACH_VIEW(OFFSET_VALUE)}}
#define WALK {UNPACKED(sizes), {EACH_VIEW(STRIDES_VALUE)}, OFFSETS, rank}
// clang-format on

#define FOR_VIEWS(view) _Pragma("unroll") for (int view = 0; view < VIEWS; view++)

// The step along an axis. On a GPU, the axis must be a constant.
INLINE Place step_along(const Walk* walk, int axis) {
  Place step;
  FOR_VIEWS(view) step.of[view] = walk->strides[view][axis];
  return step;
}

// The step to the next element in memory.
INLINE Place unit_step(void) {
  Place step;
  FOR_VIEWS(view) step.of[view] = 1;
  return step;
}

// Whether that is the step of all views from first on.
INLINE bool is_unit(Place step, int first) {
  bool unit = true;
  FOR_VIEWS(view) unit &= view < first || step.of[view] == 1;
  return unit;
}

INLINE Place moved(Place at, Place step, long steps) {
  FOR_VIEWS(view) at.of[view] += steps * step.of[view];
  return at;
}

// Where a loop over the axes from first up to end stands after this many turns.
INLINE Place seek(const Walk* walk, Place at, int first, int end, long turns) {
#if SERIAL
#pragma nounroll
  for (int axis = first; axis < end; axis++) {
#else
  UNROLLED for (int axis = 0; axis < MAX_AXES; axis++) {
    if (axis >= end) break;
    if (axis < first) continue;
#endif
    long steps = turns;
    if (axis + 1 < end) {
      turns = quotient(turns, walk->sizes[axis]);
      steps -= turns * walk->sizes[axis];
    }
    at = moved(at, step_along(walk, axis), steps);
  }
  return at;
}

// A stretch of turns that differ only along axis 0.
typedef struct {
  Place at;
  long count;  // zero past the end
  long turn, row;
} Run;

INLINE Run run_at(const Walk* walk, Place base, int axes, long row, long turn, long end) {
  const long column = turn - row * walk->sizes[0];
  const Place at = moved(seek(walk, base, 1, axes, row), step_along(walk, 0), column);
  const Run run = {at, min(walk->sizes[0] - column, end - turn), turn, row};
  return run;
}

// Loops over the runs of the turns from start up to end, of a loop over the first axes of a walk.
#define FOR_RUNS(run, walk, base, axes, start, end)                                                \
  for (Run run = run_at(walk, base, axes, quotient(start, max((walk)->sizes[0], 1L)), start, end); \
       run.count > 0; run = run_at(walk, base, axes, run.row + 1, run.turn + run.count, end))

// Some neighbouring turns within one run.
typedef struct {
  long first;
  int width;
} Band;

// The bands of a loop are numbered run by run, and each run has this many turns.
INLINE Band band_of(long number, long run, int width) {
  const long bands = (run + width - 1) / width, row = quotient(number, bands);
  const long column = (number - row * bands) * width;
  const Band band = {row * run + column, min((long)width, run - column)};
  return band;
}
