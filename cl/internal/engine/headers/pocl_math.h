// Math functions of 16 lanes that have the bits of PoCL's scalar ones, where its own vector forms
// do not. A lane that they are not sure of gets NaN, and vector_math.h computes it alone.
//
// PoCL's scalar functions take the first steps of a polynomial in floats, carry the rest with about
// twice the bits, and round once. Those here do the same, so both round to the same float unless
// the value lies almost midway between two. The polynomials' coefficients are those of SLEEF, the
// math library inside PoCL.
#pragma once
#include "common.h"

#define WIDE(x) convert_double16(x)

// How far the two values can be apart before they are rounded, as a share of their size. The array
// tests check it: on samples, or with -every-float on all.
#define DRIFT 0x1p-33

// The float nearest to value, or NaN if an error of doubt could change which one that is.
INLINE float16 surely_rounded(double16 value, double16 doubt) {
  const float16 above = convert_float16(value + doubt);
  const float16 below = convert_float16(value - doubt);
  return above == below ? above : (float16)NAN;
}

// The result of a function that passes through zero. Near there, PoCL's extra bits underflow.
INLINE float16 unless_tiny(float16 x, float16 result) {
  const float16 tiny = x == 0 ? x : (float16)NAN;
  return fabs(x) < 0x1p-90f ? tiny : result;
}

// The e for which x / 2^e is from 0.75 up to 1.5.
INLINE int16 central_exponent(float16 x) { return (as_int16(x * (4.0f / 3)) >> 23) - 127; }

INLINE float16 power_of_two(int16 e) { return as_float16(as_uint16(e + 127) << 23); }

// A logarithm of (1 + f) * 2^e. That of 1 + f is an odd series in f / (2 + f), which starts with
// the coefficient first, and goes on with those in rest. first and of_two are sums of two floats,
// and of_two.x is so short that its product with e is exact.
INLINE float16 logarithm(float16 f, int16 e, float2 of_two, float2 first, float3 rest) {
#pragma OPENCL FP_CONTRACT OFF
  const float16 inverse = 1 / (2 + f);
  const float16 s = f * inverse, square = s * s;
  const float16 s_error = fma(-s, f, fma(-2, s, f)) * inverse;

  // The three terms, from the largest down. Doubles would take much longer.
  const float16 whole = convert_float16(e) * of_two.x;
  const float16 linear = s * first.x;
  const float16 tail = square * s * (rest.x + square * (rest.y + square * rest.z));
  const float16 head = whole + linear, value = head + tail;

  float16 lost = fma(s, first.x, -linear) + fma(s_error, first.x, s * first.y);
  lost += fma(convert_float16(e), of_two.y, (whole - head) + linear);
  lost += (head - value) + tail;
  const float16 above = value + fma(value, (float)DRIFT, lost);
  const float16 below = value + fma(value, -(float)DRIFT, lost);
  return above == below ? above : (float16)NAN;
}

#define NATURAL_SERIES                                     \
  (float2)(0x1.62e4p-1f, 0x1.7f7d1cp-20f), (float2)(2, 0), \
      (float3)(0.666669488f, 0.3996108174f, 0.3027294874f)
#define DECIMAL_SERIES                                                              \
  (float2)(0x1.344p-2f, 0x1.3509f8p-18f), (float2)(0.868588984f, -2.170757263e-8f), \
      (float3)(0.2895309627f, 0.1735493541f, 0.1314289868f)

INLINE float16 rounded_log(float16 x) {
  const int16 e = central_exponent(x);
  const float16 result = logarithm(x * power_of_two(-e) - 1, e, NATURAL_SERIES);
  return x >= FLT_MIN ? result : (float16)NAN;
}

INLINE float16 rounded_log10(float16 x) {
  const int16 e = central_exponent(x);
  const float16 result = logarithm(x * power_of_two(-e) - 1, e, DECIMAL_SERIES);
  return x >= FLT_MIN ? result : (float16)NAN;
}

INLINE float16 rounded_log1p(float16 x) {
  const int16 e = central_exponent(x + 1);
  const float16 scale = power_of_two(-e);
  const float16 result = logarithm(x * scale + (scale - 1), e, NATURAL_SERIES);
  return x > -1 ? unless_tiny(x, result) : (float16)NAN;
}

// exp(x) - 1, for a moderate x. exp(x) is 2^e * exp(s), with a small s.
INLINE double16 wide_expm1(double16 x) {
#pragma OPENCL FP_CONTRACT OFF
  const float16 turns = convert_float16(x) * M_LOG2E_F;
  const int16 e = convert_int16(turns + copysign(0.5f, turns));
  const double16 s = fma(WIDE(e), -((double)0.693145752f + 1.428606765e-6f), x);
  const float16 t = convert_float16(s);
  const float16 high =
      ((0.0001980960224f * t + 0.001394256484f) * t + 0.008333456703f) * t + 0.04166637361f;
  const double16 series = fma(fma(fma(WIDE(high), s, 0.1666666567f), s, 0.5), s * s, s);
  const double16 scale = WIDE(power_of_two(e));
  return fma(scale, series, scale - 1);
}

INLINE float16 rounded_expm1(float16 x) {
  const double16 value = wide_expm1(WIDE(x));
  const double error_of_one = 0x1p-45;  // PoCL computes exp(x) first, and then takes 1 away
  return unless_tiny(x, surely_rounded(value, DRIFT * fabs(value) + error_of_one));
}

// Below 1.1, erf(x) is an odd polynomial. From there it is 1 - exp of one of two others, and from 4
// on it is 1.
#define BY_RANGE(low, middle, high) (is_low ? low : is_middle ? (float16)middle : (float16)high)

INLINE float16 rounded_erf(float16 signed_x) {
#pragma OPENCL FP_CONTRACT OFF
  const float16 x = min(fabs(signed_x), 4.0f);
  const int16 is_low = x < 1.1f, is_middle = x < 2.4f;
  const float16 t = is_low ? x * x : x;
  float16 high = BY_RANGE(7.089292194e-05f, -1.792667899e-05f, -9.495757695e-06f);
  high = high * t + BY_RANGE(-0.0007768311189f, 0.000393763301f, 0.0002481465926f);
  high = high * t + BY_RANGE(0.005159463733f, -0.003949181177f, -0.002918176819f);
  high = high * t + BY_RANGE(-0.02683781274f, 0.0244547464f, 0.02059706673f);
  high = high * t + BY_RANGE(0.1128318012f, -0.107099615f, -0.09901899844f);

  const double16 second = WIDE(BY_RANGE(-0.3761258721f, -0.6345888972f, -0.6435980797f)) +
                          WIDE(BY_RANGE(-3.865495035e-09f, -8.680169472e-09f, 2.91335045e-08f));
  const double16 first = WIDE(BY_RANGE(1.128379107f, -1.128798604f, -1.124614835f)) +
                         WIDE(BY_RANGE(5.36889857e-08f, 4.574459211e-08f, -4.264299491e-08f));
  const double16 polynomial = WIDE(x) * fma(fma(WIDE(high), WIDE(t), second), WIDE(t), first);
  const double16 value = convert_long16(is_low) ? polynomial : -wide_expm1(polynomial);
  const float16 result = surely_rounded(value, DRIFT * value);
  return unless_tiny(signed_x, copysign(x < 4 ? result : 1, signed_x));
}

// pow, and NaN for a lane whose power may be extreme. One such spoils the other lanes of PoCL's
// pow.
INLINE double16 moderate_pow(double16 x, double16 y) {
  const double16 exponent = convert_double16(convert_int16(as_long16(fabs(x)) >> 52) - 1023);
  const long16 moderate = (fabs(exponent) + 1) * (fabs(y) + 1) < 250;
  const double16 power = pow(moderate ? x : 1, moderate ? y : 1);
  return moderate ? power : (double16)NAN;
}
