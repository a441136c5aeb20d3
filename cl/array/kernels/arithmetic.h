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
