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

// NVIDIA's vstorea_half4 writes them one by one.
INLINE void store4(global half* out, long i, const T* x) {
  QUAD_UNION(ushort) bits;
  UNROLLED for (int lane = 0; lane < 4; lane++)
      vstore_half_rte((REAL)x[lane], lane, (half*)bits.each);
  *(global ushort4*)(out + i) = bits.whole;
}
#else
INLINE void store(global STORED(U) * out, long i, T x) { out[i] = CONVERT(T, U, x); }

INLINE void store4(global STORED(U) * out, long i, const T* x) {
  *(global QUAD(U)*)(out + i) =
      (QUAD(U))(CONVERT(T, U, x[0]), CONVERT(T, U, x[1]), CONVERT(T, U, x[2]), CONVERT(T, U, x[3]));
}
#endif
