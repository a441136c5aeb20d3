// Math functions of 16 lanes that have the bits of PoCL's scalar ones, where its own vector forms
// differ or are slow. A lane that they are not sure of gets NaN, and vector_math.h computes it
// alone.
//
// PoCL's scalar functions take the first steps of a polynomial in plain numbers, carry the rest in
// pairs of numbers, and round once. Those here take the same first steps. So both round to the same
// number, unless the value lies almost midway between two. The array tests check that: on samples,
// or with -every-float on all. The order of the plain steps is part of their result, so keep it.
//
// Most are written once for both precisions, in which F is the number and V the vector.
#pragma once
#include "../vector_math.h"

#define V VECTOR(F, 16)
#define Pair PASTE(Pair_, F)
#define IS_SINGLE (WIDTH(F) == 32)
#define FOR_BOTH INLINE __attribute__((overloadable))

// A constant or a table of float_terms.h or double_terms.h, by the precision.
#define TERMS(name) PASTE(name, PASTE(_, F))
#define COUNT(table) (int)(sizeof(table) / sizeof(*table))

#include "double_terms.h"
#include "float_terms.h"

// Where a product and a sum round once, the code says so with fma.
#pragma float_control(push)
#pragma OPENCL FP_CONTRACT OFF

#define F float
#include "functions.h"
#undef F

#define F double
#include "functions.h"
#undef F

#pragma float_control(pop)

#undef V
#undef Pair
