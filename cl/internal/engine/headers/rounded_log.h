// The logarithms of 16 floats, as PoCL's scalar log gives them. Its vector log differs for about
// one float in two million.
//
// The scalar log rounds a value that is very near the true one. So it gives the float that is
// nearest to the truth, unless that lies almost midway between two. This function finds the nearest
// float, and gives NaN for a lane where the choice is that close.
#pragma once
#include "common.h"

// log(2), as a part whose products with exponents are exact, and the rest.
#define LN2_HEAD 0x1.62e4p-1f
#define LN2_TAIL 0x1.7f7d1cp-20f

INLINE float16 rounded_log(float16 x) {
  // x is m * 2^e, with m from 0.75 up to 1.5.
  const int16 exponent = (as_int16(fabs(x)) - as_int(0.75f)) >> 23;
  const float16 m = as_float16(as_uint16(x) - (as_uint16(exponent) << 23));
  const float16 e = convert_float16(exponent);

  // log(m) is 2 * (s + s^3/3 + s^5/5 + ...) for s = (m - 1) / (m + 1), which takes two floats.
  const float16 sum = m + 1, sum_tail = m - (sum - 1), inverse = 1 / sum;
  const float16 s = (m - 1) * inverse, square = s * s, cube = square * s;
  const float16 s_tail = (fma(-s, sum, m - 1) - s * sum_tail) * inverse;
  float16 series = 2.0f / 11;
#pragma unroll
  for (int power = 9; power >= 3; power -= 2) series = series * square + 2.0f / power;

  const float16 head = e * LN2_HEAD + 2 * s;
  const float16 lost = (e * LN2_HEAD - head) + 2 * s;
  const float16 tail = lost + (e * LN2_TAIL + (2 * s_tail * (1 + square) + cube * series));

  // How far this value and the scalar log's can be apart, with a third to spare. Every float has
  // been tried.
  const float16 most = fabs(s) < 0.135f ? (float16)1e-9f : (float16)5e-9f;
  const float16 doubt = min(4e-6f * fabs(cube), most) + 0x1p-38f * fabs(head);
  const float16 above = head + (tail + doubt), below = head + (tail - doubt);
  return (above == below) & (x >= FLT_MIN) ? above : (float16)NAN;
}
