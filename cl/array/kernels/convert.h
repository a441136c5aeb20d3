// Loads and stores that convert between an array's element type and T, one or four at a time.
// Four need an index that is a multiple of four.
#pragma once
#include "common.h"

#define T4 VECTOR(T, 4)

// Floats saturate when they become integers; all else is C's conversion.
#define SUFFIX_10 _sat
#define SUFFIX_00
#define SUFFIX_01
#define SUFFIX_11
#define CONVERTER(from, to, vector) \
  PASTE(PASTE(convert_, vector), PASTE(SUFFIX_, PASTE(IS_FLOAT(from), IS_FLOAT(to))))

// NaN becomes 0 as an integer. OpenCL says so too, but NVIDIA's driver can give the least integer.
#define GUARD_10(x) (isnan(x) ? 0 : (x))
#define GUARD_00(x) (x)
#define GUARD_01(x) (x)
#define GUARD_11(x) (x)
#define CONVERT(from, to, vector, x) \
  CONVERTER(from, to, vector)(PASTE(GUARD_, PASTE(IS_FLOAT(from), IS_FLOAT(to)))(x))

#define ACCESSORS(type)                                                                \
  T load_##type(global const type* p, long i) { return CONVERT(type, T, T, p[i]); }    \
  T4 load4_##type(global const type* p, long i) {                                      \
    const type##4 x = *(global const type##4 *)(p + i);                                \
    return CONVERT(type, T, T4, x);                                                    \
  }                                                                                    \
  void store_##type(global type* p, long i, T x) { p[i] = CONVERT(T, type, type, x); } \
  void store4_##type(global type* p, long i, T4 x) {                                   \
    *(global type##4 *)(p + i) = CONVERT(T, type, type##4, x);                         \
  }
ACCESSORS(int)
ACCESSORS(uint)
ACCESSORS(long)
ACCESSORS(ulong)
ACCESSORS(float)
ACCESSORS(uchar)
#ifdef cl_khr_fp64
ACCESSORS(double)
#endif

// A half is only a storage format, reached through the float types.
#if IS_FLOAT(T)
#define REAL T
#else
#define REAL float
#endif
T load_half(global const half* p, long i) {
  const float x = vload_half(i, p);
  return CONVERT(float, T, T, x);
}
T4 load4_half(global const half* p, long i) {
  const float4 x = vloada_half4(0, p + i);
  return CONVERT(float, T, T4, x);
}
void store_half(global half* p, long i, T x) { vstore_half_rte((REAL)x, i, p); }
void store4_half(global half* p, long i, T4 x) {
  vstorea_half4_rte(PASTE(convert_, VECTOR(REAL, 4))(x), 0, p + i);
}
