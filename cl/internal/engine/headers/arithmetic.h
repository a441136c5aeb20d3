// Arithmetic on T. For integers it means the same on every device, and as in Go where Go has it.
#pragma once
#include "convert.h"

#if IS_COMPLEX(T)
INLINE T add_wrapping(T a, T b) { return a + b; }
INLINE T subtract_wrapping(T a, T b) { return a - b; }
INLINE T multiply_wrapping(T a, T b) { return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// Smith's method, which scales by the larger part of b, so that no square can overflow.
INLINE T divide(T a, T b) {
  if (b.x == 0 && b.y == 0) return a / b.x;
  if (fabs(b.x) >= fabs(b.y)) {
    const PART(T) ratio = b.y / b.x;
    return (T)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
  }
  const PART(T) ratio = b.x / b.y;
  return (T)(a.x * ratio + a.y, a.y * ratio - a.x) / (b.x * ratio + b.y);
}
#elif WIDTH(T) <= 64
#if IS_FLOAT(T)
#define WRAPPING T
INLINE bool is_nan(T x) { return x != x; }
INLINE T divide(T a, T b) { return a / b; }

// a / b without the few units of error that OpenCL allows, so that the mean of equal values is
// exact.
INLINE T divide_closely(T a, T b) {
  const T rough = a / b, close = rough + fma(-rough, b, a) / b;
  return isfinite(close) ? close : rough;
}
#else
// Signed overflow is undefined in OpenCL C, and so are the two divisions that trap on a CPU.
#define WRAPPING BITS(T)
INLINE bool is_nan(T x) { return false; }
INLINE T divide(T a, T b) {
  return b == 0 ? 0 : (T)-1 < 0 && b == (T)-1 ? (T)(0 - (WRAPPING)a) : a / b;
}
#endif

INLINE T add_wrapping(T a, T b) { return (WRAPPING)a + (WRAPPING)b; }
INLINE T subtract_wrapping(T a, T b) { return (WRAPPING)a - (WRAPPING)b; }
INLINE T multiply_wrapping(T a, T b) { return (WRAPPING)a * (WRAPPING)b; }

INLINE T least(T a, T b) { return a < b || is_nan(a) ? a : b; }
INLINE T greatest(T a, T b) { return a > b || is_nan(a) ? a : b; }
#endif
