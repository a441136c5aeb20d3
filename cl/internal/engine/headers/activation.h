// The activations of neural networks, for the formula of a product. They compute in T, for a result
// that is stored as U.
#pragma once
#include "convert.h"
#include "power_of_two.h"

// NaN stays NaN.
INLINE T relu(T x) {
#if NVIDIA >= 80 && WIDTH(T) == 32
  asm("max.NaN.f32 %0, %0, 0f00000000;" : "+f"(x));
  return x;
#else
  return x < 0 ? 0 : x;
#endif
}

// x / (1 + e^-y)
INLINE T gated(T x, T y) {
  const T divisor = 1 + power_of_two(-ONE_OVER_LN_2 * y);
#if NVIDIA && WIDTH(T) == 32
  return x * native_recip(divisor);  // which is within one unit in the last place there
#else
  return x / divisor;
#endif
}

INLINE T silu(T x) { return gated(x, x); }

// x/2 (1 + tanh(u)) is x / (1 + e^-2u), with u = √(2/π) (x + 0.044715 x³).
INLINE T gelu_by_tanh(T x) {
  return gated(x, x * ((T)1.5957691216057308 + (T)0.07135481627260025 * x * x));
}

#if WIDTH(T) == 64
INLINE T gelu(T x) { return x / 2 * erfc(-M_SQRT1_2 * x); }
#else
// The logarithm to base 2 of the chance that a normal variable exceeds a, for a from 0 to 16. These
// are minimax fits. They move a GELU by at most 1.3e-5 for a half, and 5e-8 for a float.
INLINE T log2_of_tail(T a) {
#if IS_HALF(U)
  T p = -0.000337518024f * a + 0.00600806158f;
  p = p * a - 0.0489247255f;
  p = p * a - 0.463002086f;
  p = p * a - 1.1498946f;
#else
  T p = -4.87381735e-09f * a + 2.33048908e-07f;
  p = p * a - 4.29063175e-06f;
  p = p * a + 3.82241706e-05f;
  p = p * a - 0.000150775319f;
  p = p * a - 0.000262412912f;
  p = p * a + 0.00726373447f;
  p = p * a - 0.0526539721f;
  p = p * a - 0.459151924f;
  p = p * a - 1.15111172f;
#endif
  return p * a - 1;
}

// x times the chance that a normal variable is below x. It takes a third of the instructions of
// erf.
INLINE T gelu(T x) {
#if SERIAL
  const T a = x > -16 && x < 16 ? x < 0 ? -x : x : 16;
#else
  const T a = fmin(fabs(x), 16.0f);
#endif
  return relu(x) - a * power_of_two(log2_of_tail(a));
}
#endif
