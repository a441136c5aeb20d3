// Roots of unity. The root m of n is exp(-2πi·m/n).
//
// A root is computed where it is needed, which takes about 25 instructions and no memory. The whole
// quarter turns are taken off in integers, so its error is about one rounding for any n, and does
// not depend on the driver's sin and cos.
#pragma once
#include "complex.h"

#define TO_REAL PASTE(convert_, V)

// A circle cut into equal parts.
typedef struct {
  uint parts;
  T quarters;  // of the circle, in one part
  T angle;     // of a quarter of one part
} Circle;

INLINE Circle circle_of(uint parts) {
  const T right_angle = LITERAL(1.57079632679489661923), n = parts;
  const T rough = right_angle / n;  // a GPU's quotient may be off by 2.5 in the last place
  const Circle circle = {parts, 4 / n, rough + (right_angle - rough * n) / n};
  return circle;
}

// Taylor's series, for angles up to π/4. The parts of the result are the cosine and the sine.
INLINE Complex on_circle(V x) {
  const V xx = x * x;
#if WIDTH(T) == 64
  V cosine = 1.0 / 20922789888000 * xx - 1.0 / 87178291200;
  cosine = (cosine * xx + 1.0 / 479001600) * xx - 1.0 / 3628800;
  V sine = 1.0 / 355687428096000 * xx - 1.0 / 1307674368000;
  sine = ((sine * xx + 1.0 / 6227020800) * xx - 1.0 / 39916800) * xx + 1.0 / 362880;
#else
  V cosine = -1.0f / 3628800;
  V sine = 1.0f / 362880;
#endif
  cosine = ((cosine * xx + (T)1 / 40320) * xx - (T)1 / 720) * xx + (T)1 / 24;
  sine = ((sine * xx - (T)1 / 5040) * xx + (T)1 / 120) * xx - (T)1 / 6;
  return complex_of((cosine * xx - (T)1 / 2) * xx + 1, sine * xx * x + x);
}

// The root m, from 0 up to the circle's parts.
INLINE Complex root(Circle circle, VU m) {
  const VU whole = PASTE(convert_, VU)(TO_REAL(m) * circle.quarters + LITERAL(0.5));
  const IN_LANES(int) rest = PASTE(as_, IN_LANES(int))(4 * m - whole * circle.parts);
  const Complex z = on_circle(TO_REAL(rest) * circle.angle);
#ifdef IN_VECTORS
  const IN_LANES(BITS(T)) quarters = PASTE(convert_, IN_LANES(BITS(T)))(whole);
#else
  const uint quarters = whole;
#endif
  const V cosine = (quarters & 1) != 0 ? z.im : z.re;
  const V sine = (quarters & 1) != 0 ? z.re : z.im;
  return complex_of(((quarters + 1) & 2) != 0 ? -cosine : cosine,
                    (quarters & 2) != 0 ? sine : -sine);
}

// The roots first, first + step and so on. Three of four are the product of two others, which is
// cheaper. from_one says that first is 0. It and count must be constants.
INLINE void find_roots(Complex* w, int count, Circle circle, VU first, VU step, bool from_one) {
  Complex near[4];
  WHOLLY_UNROLLED for (int i = 1; i < 4; i++) near[i] = root(circle, i * step);
  WHOLLY_UNROLLED for (int i = 0; i < count; i++) {
    if (i % 4 == 0) {
      w[i] = root(circle, first + i * step);
    } else {
      w[i] = from_one && i < 4 ? near[i] : times(w[i - i % 4], near[i % 4]);
    }
  }
}
