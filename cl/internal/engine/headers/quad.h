// A formula for four elements at once, which is how a GPU reads memory fastest.
#pragma once
#include "formula.h"

// Whether a view has a whole vector of four at a place.
INLINE bool has_vector(Place at, Place step, int count, int view) {
  return count == 4 && step.of[view] == 1 && at.of[view] % 4 == 0;
}

// The count results, at most four, from a place on. The last of them also fills the other lanes.
// packed promises that every input has a whole vector there.
#define AS_READ4_ARRAY(name, type, element, view)                                     \
  QUAD_UNION(element) name;                                                           \
  if (packed || has_vector(at, step, count, view)) {                                  \
    name.whole = READ4(element, in.name, at.of[view]);                                \
  } else {                                                                            \
    UNROLLED for (int lane = 0; lane < 4; lane++) {                                   \
      name.each[lane] =                                                               \
          READ(element, in.name, at.of[view] + min(lane, count - 1) * step.of[view]); \
    }                                                                                 \
  }
#define AS_READ4_SCALAR(name, type)
#define AS_LANE_ARRAY(name, type, element, view) , CONVERT(element, type, name.each[lane])
#define AS_LANE_SCALAR(name, type) , in.name
INLINE void formula4_at(T* results, Inputs in, Place at, Place step, int count, bool packed) {
  INPUTS(AS_READ4)
  UNROLLED for (int lane = 0; lane < 4; lane++) results[lane] = formula(0 INPUTS(AS_LANE));
}
