// Matrices hold U, and sums are taken in T, which is the same or, for halves, float. These move one
// element, or four from an index that is a multiple of four.
#pragma once
#include "convert.h"

#define T4 VECTOR(T, 4)

INLINE T load(global const U* p, long i) { return READ(U, p, i); }
INLINE T4 load4(global const U* p, long i) { return READ4(U, p, i); }

#if IS_HALF(U)
INLINE void store(global U* p, long i, T x) { vstore_half_rte(x, i, p); }
INLINE void store4(global U* p, long i, T4 x) { vstorea_half4_rte(x, 0, p + i); }
#else
INLINE void store(global U* p, long i, T x) { p[i] = x; }
INLINE void store4(global U* p, long i, T4 x) { *(global T4*)(p + i) = x; }
#endif

// Where a matrix of the batch starts: by a step, or by the table of batch.cl if there is one.
enum { OF_OUT, OF_A, OF_B, OPERANDS };
INLINE long start_of(long matrix, long step, global const long* starts, int operand) {
  return starts != 0 ? starts[matrix * OPERANDS + operand] : matrix * step;
}
