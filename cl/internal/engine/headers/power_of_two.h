// 2^x in the floating type T, as fast as the device can make it. It is within 3 units in the last
// place for x below 127. A result that would be a denormal may be zero.
#pragma once
#include "common.h"

#define ONE_OVER_LN_2 ((T)1.4426950408889634)

// The larger of two floats or vectors, as one instruction. If b is NaN, it is a.
#if SERIAL
#define LARGER(a, b) ((b) > (a) ? (b) : (a))
#else
#define LARGER(a, b) fmax(a, b)
#endif

// Defines the function for a float, or for a vector of them whose bits are the type Whole.
//
// x is a whole number plus a rest of at most a half. The first goes into the exponent, and a
// polynomial gives the power of the second. A CPU's compiler can make vector code of all this.
#define DEFINE_BY_POLYNOMIAL(name, Real, Whole)                                \
  INLINE Real name(Real x) {                                                   \
    x = x < -127 ? -127 : x;                                                   \
    x = x > 128 ? 128 : x;                                                     \
    const Real shifted = x + 0x1.8p23f; /* its last bits are the whole */      \
    const Real rest = x - (shifted - 0x1.8p23f);                               \
    Real power = 0.00132647366f * rest + 0.00967151672f;                       \
    power = power * rest + 0.0555073358f;                                      \
    power = power * rest + 0.240222424f;                                       \
    power = power * rest + 0.693147004f;                                       \
    power = power * rest + 1;                                                  \
    return power * PASTE(as_, Real)((PASTE(as_, Whole)(shifted) + 127) << 23); \
  }

// DEFINE_POWERS_OF_TWO(name, lanes) defines the same as power_of_two for a vector.
#if SERIAL && WIDTH(T) == 32
DEFINE_BY_POLYNOMIAL(power_of_two, float, uint)
#define DEFINE_POWERS_OF_TWO(name, lanes) \
  DEFINE_BY_POLYNOMIAL(name, VECTOR(float, lanes), VECTOR(uint, lanes))
#else
INLINE T power_of_two(T x) {
#if NVIDIA && WIDTH(T) == 32
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return exp2(x);
#endif
}
#define DEFINE_POWERS_OF_TWO(name, lanes)                                                   \
  INLINE VECTOR(T, lanes) name(VECTOR(T, lanes) x) {                                        \
    union {                                                                                 \
      VECTOR(T, lanes) whole;                                                               \
      T each[lanes];                                                                        \
    } powers = {x};                                                                         \
    UNROLLED for (int i = 0; i < lanes; i++) powers.each[i] = power_of_two(powers.each[i]); \
    return powers.whole;                                                                    \
  }
#endif
