// What the code that package expr prints calls, so that it means the same on every device.
#pragma once

// Dividing by zero gives 0, and the least integer divided by -1 wraps. Both would trap on a CPU,
// so they divide by 1 instead.
#define EXPR_DIVISION(type, overflows)                                                             \
  static inline type expr_divisor_##type(type a, type b) { return b == 0 || (overflows) ? 1 : b; } \
  static inline type expr_divide_##type(type a, type b) {                                          \
    return (b == 0 ? 0 : a) / expr_divisor_##type(a, b);                                           \
  }                                                                                                \
  static inline type expr_remainder_##type(type a, type b) { return a % expr_divisor_##type(a, b); }
EXPR_DIVISION(int, a == INT_MIN && b == -1)
EXPR_DIVISION(long, a == LONG_MIN && b == -1)
EXPR_DIVISION(uint, false)
EXPR_DIVISION(ulong, false)
#undef EXPR_DIVISION

// NaN must become 0 as an integer, and the saturating conversions of some drivers get that wrong.
static inline float expr_without_nan_float(float x) { return x == x ? x : 0; }
#ifdef cl_khr_fp64
static inline double expr_without_nan_double(double x) { return x == x ? x : 0; }
#endif
