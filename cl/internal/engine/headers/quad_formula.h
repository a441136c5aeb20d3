// A formula for the lanes of a quad. Reading and computing are apart, so that a work-item can have
// the loads of several quads in flight.
#pragma once
#include "formula.h"
#include "quad.h"

// What the arrays among the inputs hold in a quad.
#define AS_LOADED_ARRAY(name, type, element, view) HELD(element) name[4];
#define AS_LOADED_SCALAR(name, type)
typedef struct {
  int unused;
  INPUTS(AS_LOADED)
} Loaded;

#define AS_LOAD_ARRAY(name, type, element, view)                                            \
  if (is_vector(quad, view)) {                                                              \
    const QUAD_UNION(element) vector = {READ4(element, in.name, quad->at.of[view])};        \
    FOR_LANES(lane) loaded->name[lane] = vector.each[lane];                                 \
  } else {                                                                                  \
    FOR_LANES(lane) loaded->name[lane] = READ(element, in.name, lane_in(quad, view, lane)); \
  }
#define AS_LOAD_SCALAR(name, type)
INLINE void load_quad(Loaded* loaded, Inputs in, const Quad* quad){INPUTS(AS_LOAD)}
#define AS_LANE_ARRAY(name, type, element, view) , CONVERT(element, type, loaded->name[lane])
#define AS_LANE_SCALAR(name, type) , in.name
INLINE T formula_in(const Loaded* loaded, Inputs in, int lane) {
  return formula(0 INPUTS(AS_LANE));
}
