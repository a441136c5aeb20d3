// The user's expression and its inputs. The host defines FORMULA, and the macro INPUTS.
#pragma once
#include "arithmetic.h"
#include "convert.h"

// INPUTS(AS_X) expands AS_X_ARRAY(name, type) or AS_X_SCALAR(name) for each parameter.
#define AS_VALUE_ARRAY(name, type) , T name
#define AS_VALUE_SCALAR(name) , T name
T formula(int unused INPUTS(AS_VALUE)) { return FORMULA; }

// Inputs that are in step with the result. A kernel ends its parameters with INPUTS(AS_PARAMETER),
// and gathers them as {INPUTS(AS_INITIALIZER)}.
#define AS_FIELD_ARRAY(name, type) global const type* name;
#define AS_FIELD_SCALAR(name) T name;
#define AS_PARAMETER_ARRAY(name, type) , global const type *name, long offset_of_##name
#define AS_PARAMETER_SCALAR(name) , T name
#define AS_INITIALIZER_ARRAY(name, type) name + offset_of_##name,
#define AS_INITIALIZER_SCALAR(name) name,
typedef struct {
  INPUTS(AS_FIELD)
} Inputs;

#define AS_ELEMENT_ARRAY(name, type) , load_##type(in.name, i)
#define AS_ELEMENT_SCALAR(name) , in.name
T formula_at(Inputs in, long i) { return formula(0 INPUTS(AS_ELEMENT)); }

// Four results from index i on, which is a multiple of four.
#define AS_VECTOR_ARRAY(name, type) const T4 name = load4_##type(in.name, i);
#define AS_VECTOR_SCALAR(name) const T4 name = in.name;
#define AS_LANE_ARRAY(name, type) , lane_of(name, lane)
#define AS_LANE_SCALAR(name) , name.x
T lane_of(T4 v, int lane) { return lane == 0 ? v.x : lane == 1 ? v.y : lane == 2 ? v.z : v.w; }
T4 formula4_at(Inputs in, long i) {
  INPUTS(AS_VECTOR)
  T results[4];
#pragma unroll
  for (int lane = 0; lane < 4; lane++) results[lane] = formula(0 INPUTS(AS_LANE));
  return (T4)(results[0], results[1], results[2], results[3]);
}
