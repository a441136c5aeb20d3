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

#define AS_QUAD_LANE_ARRAY(name, type, element, view) , CONVERT(element, type, loaded->name[lane])
#define AS_QUAD_LANE_SCALAR(name, type) , in.name
INLINE T formula_in(const Loaded* loaded, Inputs in, int lane) {
  return formula(0 INPUTS(AS_QUAD_LANE));
}

// The inputs with their pointers moved on to a place.
#define AS_MOVED_ARRAY(name, type, element, view) in.name += at.of[view];
#define AS_MOVED_SCALAR(name, type)
INLINE Inputs inputs_from(Inputs in, Place at) {
  INPUTS(AS_MOVED)
  return in;
}
