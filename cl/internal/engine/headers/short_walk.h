// A walk whose turns and positions fit 32 bits; see short_walk.go. It finds a place in a few
// instructions, where walk.h takes dozens, which matters if a GPU's work-item seeks every element.
#pragma once
#include "quad.h"
#include "walk.h"

// n / d for an n below 2^31, given the two numbers that DivisorOf makes of d.
INLINE uint divided(uint n, uint factor, uint shift) { return (mul_hi(n, factor) + n) >> shift; }

// For each axis but the first, there is a divisor that counts the steps along it and all beyond it.
// Such a step adds the view's leap, which also undoes the steps of the axis before.
typedef struct {
  uint turns;
  uint factors[MAX_AXES], shifts[MAX_AXES];
  uint leaps[VIEWS][MAX_AXES];
  int rank;
  bool straight;  // every quad lies along the first axis
  uint vectors;   // a bit for each view in which every whole quad is an aligned vector
} ShortWalk;

// A kernel takes SHORT_WALK_PARAMETERS, and gathers them with "const ShortWalk walk = SHORT_WALK".
// The views start at OFFSETS.
#define LEAPS_PARAMETER(view) , int8 leaps_##view
#define SHORT_WALK_PARAMETERS                                                                   \
  uint turns, int8 factors, int8 shifts EACH_VIEW(LEAPS_PARAMETER) EACH_VIEW(OFFSET_PARAMETER), \
      int rank, int straight, uint vectors

// clang-format off
#define LEAPS_VALUE(view) UNPACKED(leaps_##view),
#define SHORT_WALK {turns, UNPACKED(factors), UNPACKED(shifts), {EACH_VIEW(LEAPS_VALUE)}, rank, straight, vectors}
// clang-format on

// A position in each view, from its offset.
typedef struct {
  int of[VIEWS];
} Spot;

// Finds the spots of count turns, which must be a constant.
INLINE void find_spots(Spot* spots, const ShortWalk* walk, const uint* turns, int count) {
  UNROLLED for (int i = 0; i < count; i++) {
    FOR_VIEWS(view) spots[i].of[view] = turns[i] * walk->leaps[view][0];
  }
  UNROLLED for (int axis = 1; axis < MAX_AXES; axis++) {
    if (axis >= walk->rank) break;
    UNROLLED for (int i = 0; i < count; i++) {
      const uint steps = divided(turns[i], walk->factors[axis], walk->shifts[axis]);
      FOR_VIEWS(view) spots[i].of[view] += steps * walk->leaps[view][axis];
    }
  }
}

// The turns from a multiple of four on, each in a lane. A lane past the end repeats the last turn.
typedef struct {
  Spot lanes[4];
  int count;
  uint vectors;
} Quad;

INLINE Quad quad_at(const ShortWalk* walk, uint turn) {
  Quad quad;
  quad.count = min((int)(walk->turns - turn), 4);
  quad.vectors = quad.count == 4 ? walk->vectors : 0;
  if (walk->straight && quad.count == 4) {
    find_spots(quad.lanes, walk, &turn, 1);
    UNROLLED for (int lane = 1; lane < 4; lane++) {
      FOR_VIEWS(view)
      quad.lanes[lane].of[view] = quad.lanes[lane - 1].of[view] + walk->leaps[view][0];
    }
    return quad;
  }
  uint turns[4];
  FOR_LANES(lane) turns[lane] = min(turn + lane, walk->turns - 1);
  find_spots(quad.lanes, walk, turns, 4);
  return quad;
}

// Reads a quad into four variables. p points to the view's offset.
#define READ_QUAD(type, x, p, quad, view)                                   \
  if ((quad)->vectors >> view & 1) {                                        \
    READ_VECTOR(type, x, p, (quad)->lanes[0].of[view])                      \
  } else {                                                                  \
    FOR_LANES(lane)(x)[lane] = READ(type, p, (quad)->lanes[lane].of[view]); \
  }
