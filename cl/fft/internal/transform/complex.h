// Complex numbers whose parts are of type V. That is T, or with IN_VECTORS a CPU's vector of T,
// which has a number of another line in each lane. VU is as many uint.
#pragma once
#include "common.h"

#ifdef IN_VECTORS
#include "cpu_vector.h"
#define IN_LANES(type) VECTOR(type, LANES)
#else
#define IN_LANES(type) type
#endif
#define V IN_LANES(T)
#define VU IN_LANES(uint)

// A complex number as arrays hold it.
#define T2 VECTOR(T, 2)

#if WIDTH(T) == 64
#define LITERAL(number) number
#else
#define LITERAL(number) number##f
#endif

// A Complex is the two halves of a vector, since Mesa's compiler gets arrays of such structs wrong.
// A CPU's own compiler gets a struct, because its vectors may be as long as OpenCL's can be.
#define re lo
#define im hi
#ifndef IN_VECTORS
typedef T2 Complex;
#elif defined(__x86_64__) || defined(__aarch64__) || LANES == 16
typedef struct {
  V re, im;
} Complex;
#elif LANES == 8
typedef VECTOR(T, 16) Complex;
#else
typedef VECTOR(T, 8) Complex;
#endif

INLINE Complex complex_of(V re, V im) {
  Complex z;
  z.re = re;
  z.im = im;
  return z;
}

INLINE Complex from_stored(T2 z) { return complex_of((V)z.x, (V)z.y); }
INLINE Complex zero(void) { return complex_of((V)0, (V)0); }

INLINE Complex plus(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }
INLINE Complex minus(Complex a, Complex b) { return complex_of(a.re - b.re, a.im - b.im); }
INLINE Complex conjugate(Complex a) { return complex_of(a.re, -a.im); }
INLINE Complex times_minus_i(Complex a) { return complex_of(a.im, -a.re); }

INLINE Complex times(Complex a, Complex b) {
  return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

// 2n real numbers are transformed as n complex ones. This turns the points k and n - k of that
// spectrum into twice the point k of theirs. w is the root k of 2n. Between conjugates, it also
// leads the other way.
INLINE Complex mixed(Complex point, Complex mirror, Complex w) {
  const Complex evens = plus(point, conjugate(mirror));
  const Complex odds = times_minus_i(minus(point, conjugate(mirror)));
  return plus(evens, times(w, odds));
}
