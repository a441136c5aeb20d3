// What every kernel of a transform is told; see job.go.
//
// Its walk goes over lines. In the first two views it finds where a line starts in the input and in
// the output. The third counts along one of the axes.
#pragma once
#include "complex.h"
#include "short_walk.h"

#define JOB_PARAMETERS                                                                             \
  SHORT_WALK_PARAMETERS, global const T *in, global T *out, global const T2 *table, long8 numbers, \
      T2 scale

// The two ends of a line. A stride counts the array's own elements.
typedef struct {
  int form;
  long stride;
  T2 scale;  // of the real and of the imaginary parts
} End;

typedef struct {
  End from, to;
  uint points;  // of a line's transform
  uint padded;  // the length of Bluestein's transforms, or else points
  uint circle;  // if the lines are parts of longer ones, what length this pass completes; else 0
} Job;

// clang-format off
#define JOB {{numbers.s0, numbers.s1, (T2)(1, numbers.s2)}, {numbers.s3, numbers.s4, scale}, numbers.s5, numbers.s6, numbers.s7}
// clang-format on

// Where a turn of the walk stands in each view.
INLINE Place place_of(const ShortWalk* walk, Place offsets, uint turn) {
  Spot spot;
  find_spots(&spot, walk, &turn, 1);
  FOR_VIEWS(view) offsets.of[view] += spot.of[view];
  return offsets;
}
