// Math functions for many elements at once, with the bits that they have for one. vector_math.go
// says where a driver's vector functions agree with its scalar ones.
#pragma once
#include "common.h"
#include "loops.h"

// Only the releases that have been compared count. PoCL's are those that use these versions of
// LLVM.
#if defined(POCL_DEVICE_ADDRESS_BITS) && defined(__x86_64__) && defined(__FMA__) && \
    defined(cl_khr_fp64) && __clang_major__ >= 14 && __clang_major__ <= 17
#define POCL_MATH 1
#else
#define POCL_MATH 0
#endif
#if defined(cl_intel_vec_len_hint) && __INTEL_LLVM_COMPILER / 10000 == 2026
#define INTEL_MATH 1
#else
#define INTEL_MATH 0
#endif

#define ARGUMENTS_1(x, y) x
#define ARGUMENTS_2(x, y) x, y

// The type of a comparison of two vectors, and that of a choice between two.
#define MASK(type) PASTE(MASK_, type)
#define MASK_float int16
#define MASK_double long16
#define BELOW(type, x, limit) PASTE(BELOW_, type)(x, limit)
#define BELOW_float(x, limit) (fabs(x) < (float)(limit))
#define BELOW_double(x, limit) (fabs(x) < (double)(limit))
#define BELOW_int(x, limit) true

// a in the lanes whose arguments x and y are below a limit, and b in the others. Where a vector
// takes several registers, choosing twice is faster than joining two comparisons.
#define IF_USUAL_1(X, Y, limit, a, b) (BELOW(X, x, limit) ? a : b)
#define IF_USUAL_2(X, Y, limit, a, b) (BELOW(Y, y, limit) ? IF_USUAL_1(X, Y, limit, a, b) : b)

// PoCL's any() branches on each lane.
INLINE bool is_zero(int16 x) {
  const int8 eight = x.lo | x.hi;
  const int4 four = eight.lo | eight.hi;
  const int2 two = four.lo | four.hi;
  return (two.x | two.y) == 0;
}

// The most elements that such a function takes.
#define MATH_LANES 256

// Defines name(xs, ys, count), which replaces each of xs with its function, or that of it and one
// of ys. They are ALIGNED, and count is a multiple of 16. A lane for which the two forms may differ
// is given a harmless value, and then computed alone. That waits until all vectors are done, which
// it would hold up.
#define VECTOR_FUNCTION(name, function, on_vector, arity, X, Y, limit, least)                    \
  OUT_OF_LINE void name(X* xs, const Y* ys, int count) {                                         \
    typedef VECTOR(X, 16) Vector;                                                                \
    Vector results[MATH_LANES / 16];                                                             \
    PLAIN_LOOP for (int vector = 0; vector < count / 16; vector++) {                             \
      const Vector x = ((Vector*)xs)[vector];                                                    \
      const VECTOR(Y, 16) y = ((const VECTOR(Y, 16)*)ys)[vector];                                \
      results[vector] = on_vector(ARGUMENTS_##arity(IF_USUAL_##arity(X, Y, limit, x, (X)1), y)); \
    }                                                                                            \
    int16 left = 0; /* for each lane, a bit for each vector */                                   \
    PLAIN_LOOP for (int vector = 0; vector < count / 16; vector++) {                             \
      const Vector x = ((Vector*)xs)[vector], result = results[vector];                          \
      const VECTOR(Y, 16) y = ((const VECTOR(Y, 16)*)ys)[vector];                                \
      const Vector size = fabs(result) >= (X)(least) ? fabs(result) : (X)INFINITY;               \
      const MASK(X) agrees = IF_USUAL_##arity(X, Y, limit, size, (X)INFINITY) < (X)INFINITY;     \
      ((Vector*)xs)[vector] = agrees ? result : x;                                               \
      left |= ~convert_int16(agrees) & (1 << vector);                                            \
    }                                                                                            \
    if (is_zero(left)) return;                                                                   \
    int each[16];                                                                                \
    vstore16(left, 0, each);                                                                     \
    PLAIN_LOOP for (int lane = 0; lane < 16; lane++) {                                           \
      PLAIN_LOOP for (int bits = each[lane]; bits != 0; bits &= bits - 1) {                      \
        const int i = 16 * popcount(~bits & (bits - 1)) + lane;                                  \
        xs[i] = function(ARGUMENTS_##arity(xs[i], ys[i]));                                       \
      }                                                                                          \
    }                                                                                            \
  }

// The same for a function of one argument that has to stay scalar.
#define SCALAR_FUNCTION(name, function, X)                   \
  INLINE void name(X* xs, const X* unused, int count) {      \
    for (int i = 0; i < count; i++) xs[i] = function(xs[i]); \
  }
