// Four elements at once, which is how a GPU reads memory fastest.
#pragma once
#include "walk.h"

// Up to four consecutive turns of a walk, each in a lane. The lanes from split on lie in the next
// run, which takes a jump beyond their steps.
typedef struct {
  Place at, step, jump;
  int count, split;
  bool packed;  // a promise that every view has a whole vector there
} Quad;

INLINE Quad quad_along(Place at, Place step, int count) {
  const Quad quad = {at, step, {{0}}, count, 4, false};
  return quad;
}

INLINE Quad packed_quad(Place at) {
  const Quad quad = {at, unit_step(), {{0}}, 4, 4, true};
  return quad;
}

// The quad from a turn that is a multiple of four. No such quad reaches into a third run.
INLINE Quad quad_at(const Walk* walk, long turn, long end) {
  const long width = walk->sizes[0], row = walk->rank > 1 ? quotient(turn, width) : 0;
  const long column = turn - row * width;
  Quad quad = quad_along(walk->start, step_along(walk, 0), min(end - turn, 4L));
  quad.split = min(width - column, 4L);
#pragma nounroll  // so that seek is compiled once
  for (int next = 0; next <= (quad.split < quad.count); next++) {
    const Place start = seek(walk, walk->start, 1, walk->rank, row + next);
    if (next == 0) {
      quad.at = moved(start, quad.step, column);
    } else {
      const Place expected = moved(quad.at, quad.step, quad.split);
      FOR_VIEWS(view) quad.jump.of[view] = start.of[view] - expected.of[view];
    }
  }
  return quad;
}

// Where a lane lies in a view. A lane past the count repeats the first.
INLINE long lane_in(const Quad* quad, int view, int lane) {
  const long away = lane * quad->step.of[view] + (lane >= quad->split ? quad->jump.of[view] : 0);
  return quad->at.of[view] + (lane > 0 && lane < quad->count ? away : 0);
}

// Whether the lanes are one aligned vector in a view.
INLINE bool is_vector(const Quad* quad, int view) {
  return quad->packed || ((quad->count == 4) & (quad->step.of[view] == 1) &
                          (quad->jump.of[view] == 0) & ((quad->at.of[view] & 3) == 0));
}

#define FOR_LANES(lane) UNROLLED for (int lane = 0; lane < 4; lane++)
