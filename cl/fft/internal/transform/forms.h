// Reads and writes single points of a line that starts at an element, in each form of job.go.
#pragma once
#include "job.h"

INLINE Complex read_element(global const T* in, End end, long start, long j) {
  const T2 z = ((global const T2*)in)[start + j * end.stride];
  return complex_of(z.x, z.y * end.scale.y);
}

// The ends of a half spectrum are real, whatever the array holds there.
INLINE Complex real_if(bool is_end, Complex z) { return complex_of(z.re, is_end ? 0 : z.im); }

// The point j of n. w is the root j of 2n, which only EVEN_HALF needs.
INLINE Complex read_point(global const T* in, End end, long start, long j, long n, Complex w) {
  if (end.form == REALS) return complex_of(in[start + j * end.stride], 0);
  if (end.form == PAIRS) {
    return complex_of(in[start + 2 * j * end.stride], in[start + (2 * j + 1) * end.stride]);
  }
  if (end.form == ODD_HALF) {
    const Complex z = real_if(j == 0, read_element(in, end, start, min(j, n - j)));
    return 2 * j < n ? z : conjugate(z);
  }
  const Complex z = read_element(in, end, start, j);
  if (end.form == COMPLEXES) return z;
  return mixed(real_if(j == 0, z), real_if(j == 0, read_element(in, end, start, n - j)), w);
}

// The point k of n. For EVEN_HALF, the caller has mixed it.
INLINE void write_point(global T* out, End end, long start, long k, long n, Complex point) {
  const T2 z = (T2)(point.re, point.im) * end.scale;
  if (end.form == REALS) {
    out[start + k * end.stride] = z.x;
  } else if (end.form == PAIRS && end.stride == 1) {
    ((global T2*)(out + start))[k] = z;  // an output is dense, so the line is aligned
  } else if (end.form == PAIRS) {
    out[start + 2 * k * end.stride] = z.x;
    out[start + (2 * k + 1) * end.stride] = z.y;
  } else if (end.form != ODD_HALF || 2 * k < n) {
    ((global T2*)out)[start + k * end.stride] = (T2)(z.x, end.form == ODD_HALF && k == 0 ? 0 : z.y);
  }
}
