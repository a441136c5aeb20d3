// The functions that are ours only for floats.

// x less n times a part of pi / 2, with what the product and the difference round away.
INLINE float16 less_part(float16 x, float16 n, float part) {
  const Pair product = pair_product(n, (V)part);
  const Pair rest = ordered_sum(x, -product.high);
  return rest.high + (rest.low - product.low);
}

// The sine of x and some more quarter turns. x is from 0 up to 2^23.
INLINE float16 turned_sine(float16 x, int more) {
  const int16 quarters = convert_int16(fma(x, (V)M_2_PI_F, (V)0.5f));
  const float16 n = convert_float16(quarters);
  float16 coarse = less_part(x, n, TERMS(QUARTER_TURN_PARTS)[0]);
  coarse = less_part(coarse, n, TERMS(QUARTER_TURN_PARTS)[1]);
  const Pair last = pair_product(n, (V)TERMS(QUARTER_TURN_PARTS)[2]);
  const Pair rest = ordered_sum(coarse, -last.high);
  const float16 r = rest.high + rest.low;
  const float16 low = -last.low;
  const float16 square = r * r;
  const float16 cube = r * square;

  const float16 sine_tail = fma(low, (V)0.5f, FUSED_POLYNOMIAL(square, SINE) * -cube);
  const float16 sine = r - fma(cube, (V)(1.0f / 6), fma(square, sine_tail, -low));

  // Taking some of r^2 / 2 from the 1 first keeps more of its bits.
  const float16 early = fabs(r) > 0.78125f ? 0.28125f : fabs(r) >= 0.3f ? fabs(r) / 4 : 0;
  const float16 cosine_tail = fma(square, square * FUSED_POLYNOMIAL(square, COSINE), low * -r);
  const float16 cosine = (1 - early) - (fma(square, (V)0.5f, -early) - cosine_tail);

  const uint16 quadrant = as_uint16(quarters + more);
  const float16 value = (quadrant & 1) == 0 ? sine : cosine;
  return as_float16(as_uint16(value) ^ (quadrant & 2) << 30);
}

INLINE float16 own_sin(float16 x) { return turned_sine(fabs(x), 0) * copysign((V)1, x); }
INLINE float16 own_cos(float16 x) { return turned_sine(fabs(x), 1); }

// Up to 2, PoCL's vector form has no logarithm in it, and so agrees.
INLINE float16 own_asinh(float16 x) {
  return fabs(x) <= 2 ? asinh(x) : copysign(own_log(sqrt(x * x + 1) + fabs(x)), x);
}

INLINE float16 own_acosh(float16 x) {
  const float16 past = x - 1;
  const float16 root = sqrt(x <= 2 ? past * past + 2 * past : x * x - 1);
  return x >= 1 ? own_log1p(x <= 2 ? past + root : x + root - 1) : (V)NAN;
}
