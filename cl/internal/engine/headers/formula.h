// A function of elements and its inputs. The host defines its body, FORMULA, and the macro INPUTS.
// In a walk, view 0 is the result's, and the arrays among the inputs follow.
#pragma once
#include "arithmetic.h"
#include "expression.h"
#include "walk.h"

// For each parameter, INPUTS(AS_X) expands one of these. An array's elements are converted to type.
//
//   AS_X_ARRAY(name, type, element, view)
//   AS_X_SCALAR(name, type)
#define AS_VALUE_ARRAY(name, type, element, view) , HELD(type) name
#define AS_VALUE_SCALAR(name, type) , HELD(type) name
INLINE T formula(int unused INPUTS(AS_VALUE)) { FORMULA }

// A kernel ends its parameters with INPUTS(AS_PARAMETER), and gathers them as {INPUTS(AS_NAME)}.
#define AS_PARAMETER_ARRAY(name, type, element, view) , global const STORED(element) * name
#define AS_PARAMETER_SCALAR(name, type) , HELD(type) name
#define AS_NAME_ARRAY(name, type, element, view) name,
#define AS_NAME_SCALAR(name, type) name,
#define AS_FIELD_ARRAY(name, type, element, view) global const STORED(element) * name;
#define AS_FIELD_SCALAR(name, type) HELD(type) name;
typedef struct {
  INPUTS(AS_FIELD)
} Inputs;

// The result that lies i steps from a place.
#define AS_READ_ARRAY(name, type, element, view) \
  const HELD(element) name = READ(element, in.name, at.of[view] + i * step.of[view]);
#define AS_READ_SCALAR(name, type)
#define AS_ELEMENT_ARRAY(name, type, element, view) , CONVERT(element, type, name)
#define AS_ELEMENT_SCALAR(name, type) , in.name
INLINE T formula_at(Inputs in, Place at, Place step, long i) {
  INPUTS(AS_READ)
  return formula(0 INPUTS(AS_ELEMENT));
}
