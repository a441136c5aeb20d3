// Transforms of a few points, in place and in registers. Their points lie step apart in x.
#pragma once
#include "complex.h"

INLINE void butterfly_2(Complex* a, Complex* b) {
  const Complex sum = plus(*a, *b);
  *b = minus(*a, *b);
  *a = sum;
}

INLINE void butterfly_4(Complex* x, int step) {
  Complex a = x[0], b = x[step], c = x[2 * step], d = x[3 * step];
  butterfly_2(&a, &c);
  butterfly_2(&b, &d);
  d = times_minus_i(d);
  x[0] = plus(a, b);
  x[step] = plus(c, d);
  x[2 * step] = minus(a, b);
  x[3 * step] = minus(c, d);
}

INLINE Complex times_eighth(Complex a) {
  const T half_root = LITERAL(0.70710678118654752440);
  return complex_of((a.re + a.im) * half_root, (a.im - a.re) * half_root);
}

INLINE void butterfly_8(Complex* x, int step) {
  Complex evens[4], odds[4];
  WHOLLY_UNROLLED for (int i = 0; i < 4; i++) {
    evens[i] = x[2 * i * step];
    odds[i] = x[(2 * i + 1) * step];
  }
  butterfly_4(evens, 1);
  butterfly_4(odds, 1);
  odds[1] = times_eighth(odds[1]);
  odds[2] = times_minus_i(odds[2]);
  odds[3] = times_minus_i(times_eighth(odds[3]));
  WHOLLY_UNROLLED for (int i = 0; i < 4; i++) {
    x[i * step] = plus(evens[i], odds[i]);
    x[(i + 4) * step] = minus(evens[i], odds[i]);
  }
}

// Any odd number of points, by the definition. The points j and n - j have conjugate roots, so
// their sum takes the cosine and their difference the sine. The roots of n lie root_step apart.
INLINE void butterfly_odd(Complex* x, int step, int n, const T2* roots, int root_step) {
  Complex sums[LARGEST_PRIME / 2], differences[LARGEST_PRIME / 2];
  const Complex first = x[0];
  WHOLLY_UNROLLED for (int j = 0; j < n / 2; j++) {
    sums[j] = plus(x[(j + 1) * step], x[(n - 1 - j) * step]);
    differences[j] = minus(x[(j + 1) * step], x[(n - 1 - j) * step]);
    x[0] = plus(x[0], sums[j]);
  }
  WHOLLY_UNROLLED for (int k = 1; k <= n / 2; k++) {
    Complex even = first, odd = zero();
    int m = 0;
    WHOLLY_UNROLLED for (int j = 0; j < n / 2; j++) {
      m = m + k < n ? m + k : m + k - n;
      const T2 w = roots[m * root_step];
      even = complex_of(even.re + w.x * sums[j].re, even.im + w.x * sums[j].im);
      odd = complex_of(odd.re - w.y * differences[j].im, odd.im + w.y * differences[j].re);
    }
    x[k * step] = plus(even, odd);
    x[(n - k) * step] = minus(even, odd);
  }
}

// n is 2, 4, 8 or odd.
INLINE void butterfly(Complex* x, int step, int n, const T2* roots, int root_step) {
  if (n == 2) {
    butterfly_2(x, x + step);
  } else if (n == 4) {
    butterfly_4(x, step);
  } else if (n == 8) {
    butterfly_8(x, step);
  } else {
    butterfly_odd(x, step, n, roots, root_step);
  }
}

// A transform of first × second points, from butterflies of those two sizes. roots has all the
// roots of the product.
INLINE void double_butterfly(Complex* x, int first, int second, const T2* roots) {
  Complex y[LARGEST_RADIX];
  WHOLLY_UNROLLED for (int i = 0; i < second; i++) butterfly(x + i, second, first, roots, second);
  WHOLLY_UNROLLED for (int k = 0; k < first; k++) {
    WHOLLY_UNROLLED for (int i = 0; i < second; i++) {
      const Complex z = x[k * second + i];
      const bool is_quarter = 4 * k * i == first * second;
      y[k + i * first] = k * i == 0   ? z
                         : is_quarter ? times_minus_i(z)
                                      : times(z, from_stored(roots[k * i]));
    }
    butterfly(y + k, first, second, roots, first);
  }
  WHOLLY_UNROLLED for (int i = 0; i < first * second; i++) x[i] = y[i];
}
