// Writes values of type T to an array of U, one at a time, or four at a multiple of four.
#pragma once
#include "convert.h"

#if IS_HALF(U)
// A double goes straight to a half, since a float between them would round twice.
#if IS_FLOAT(T)
#define REAL T
#else
#define REAL float
#endif

INLINE void store(global half* out, long i, T x) { vstore_half_rte((REAL)x, 0, out + i); }

INLINE void store4(global half* out, long i, const T* x) {
  vstorea_half4_rte((QUAD(REAL))((REAL)x[0], (REAL)x[1], (REAL)x[2], (REAL)x[3]), 0, out + i);
}
#else
INLINE void store(global STORED(U) * out, long i, T x) { out[i] = CONVERT(T, U, x); }

INLINE void store4(global STORED(U) * out, long i, const T* x) {
  *(global QUAD(U)*)(out + i) =
      (QUAD(U))(CONVERT(T, U, x[0]), CONVERT(T, U, x[1]), CONVERT(T, U, x[2]), CONVERT(T, U, x[3]));
}
#endif
