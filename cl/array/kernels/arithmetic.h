// Arithmetic on T. For integers it means the same on every device, and as in Go where Go has it.
#pragma once
#include "common.h"

#if IS_FLOAT(T)
#define WRAPPING T
bool is_nan(T x) { return x != x; }
T divide(T a, T b) { return a / b; }
#else
// Signed overflow is undefined in OpenCL C, and so are the two divisions that trap on a CPU.
#define WRAPPING BITS(T)
bool is_nan(T x) { return false; }
T divide(T a, T b) { return b == 0 ? 0 : (T)-1 < 0 && b == (T)-1 ? (T)(0 - (WRAPPING)a) : a / b; }
#endif

T add_wrapping(T a, T b) { return (WRAPPING)a + (WRAPPING)b; }
T subtract_wrapping(T a, T b) { return (WRAPPING)a - (WRAPPING)b; }
T multiply_wrapping(T a, T b) { return (WRAPPING)a * (WRAPPING)b; }

T least(T a, T b) { return a < b || is_nan(a) ? a : b; }
T greatest(T a, T b) { return a > b || is_nan(a) ? a : b; }

// An expression's convert_long_sat(x) and its kin get without_nan(x). NaN must become 0 in them,
// and NVIDIA's driver can give the least integer.
#ifdef cl_nv_pragma_unroll
#define WITHOUT_NAN(type) \
  type __attribute__((overloadable)) without_nan(type x) { return x == x ? x : 0; }
WITHOUT_NAN(int)
WITHOUT_NAN(uint)
WITHOUT_NAN(long)
WITHOUT_NAN(ulong)
WITHOUT_NAN(float)
WITHOUT_NAN(double)
#else
#define without_nan(x) (x)
#endif
