// Powers of e, 2 and 10, for arguments whose results are far from the ends of the range. Each is
// 2^n times the power of a small rest.

// Rounds halves away from zero.
FOR_BOTH int16 nearest_integer(V x) { return convert_int16(x + copysign((V)0.5f, x)); }

// x less n times a logarithm of 2. That has two parts, of which the first makes an exact product.
FOR_BOTH V rest_after(V x, int16 n, constant F* log_of_two) {
  return fma(AS_NUMBERS(n), (V)-log_of_two[0], x) - AS_NUMBERS(n) * log_of_two[1];
}

// PoCL's exp, which needs no pairs.
FOR_BOTH V plain_exp(V x) {
  const int16 n = nearest_integer(x * TERMS(LOG2_OF_E));
  const V rest = rest_after(x, n, TERMS(LN_OF_TWO));
  return (rest * rest * POLYNOMIAL(rest, EXP) + rest + 1) * POWER_OF_TWO(n);
}

FOR_BOTH V own_exp2(V x) {
  const int16 n = nearest_integer(x);
  const V rest = x - AS_NUMBERS(n);
  return nearest(ordered_sum((V)1, pair_product(rest, POLYNOMIAL(rest, EXP2)))) * POWER_OF_TWO(n);
}

FOR_BOTH V own_exp10(V x) {
  const int16 n = nearest_integer(x * TERMS(LOG2_OF_TEN));
  const V rest = rest_after(x, n, TERMS(LOG10_OF_TWO));
  return nearest(ordered_sum((V)1, pair_product(rest, POLYNOMIAL(rest, EXP10)))) * POWER_OF_TWO(n);
}

FOR_BOTH Pair pair_exp(Pair x) {
  const int16 n = nearest_integer((x.high + x.low) * TERMS(LOG2_OF_E));
  const V coarse = fma(AS_NUMBERS(n), (V)-TERMS(LN_OF_TWO)[0], x.high);
  Pair rest = pair_sum(coarse, AS_NUMBERS(n) * -TERMS(LN_OF_TWO)[1]);
  rest.low += x.low;

  Pair series = pair_product(rest, POLYNOMIAL(rest.high, PAIR_EXP));
  series = ordered_sum((V)TERMS(SIXTH), series);
  series = ordered_sum((V)0.5f, pair_product(series, rest));
  series = ordered_sum(rest, pair_product(pair_product(rest, rest), series));
  return scaled(ordered_sum((V)1, series), POWER_OF_TWO(n));
}

FOR_BOTH V own_expm1(V x) {
  const Pair power = pair_exp(pair(x, (V)0));
  Pair value = pair_sum(power.high, (V)-1);
  value.low += power.low;
  const V doubt = fma(fabs(value.high), (V)TERMS(DRIFT), (V)TERMS(DRIFT_OF_ONE));
  return unless_tiny(x, nearest_within(value, doubt));
}

// Up to 1, tanh is an odd series with one of two fractions in it. From there it comes from exp.
FOR_BOTH V own_tanh(V signed_x) {
  const V x = min(fabs(signed_x), (V)20);
  const V square = x * x;
  const MASK(F) is_low = x < (F)0.9;
  const MASK(F) is_series = x <= 1;
  const V over =
      is_low ? FUSED_POLYNOMIAL(square, TANH_LOW_OVER) : FUSED_POLYNOMIAL(square, TANH_HIGH_OVER);
  const V under =
      is_low ? FUSED_POLYNOMIAL(square, TANH_LOW_UNDER) : FUSED_POLYNOMIAL(square, TANH_HIGH_UNDER);
  const V fraction = (is_series ? over : 2) / (is_series ? under : plain_exp(2 * x) + 1);
  const V series = IS_SINGLE ? fma(fraction, square * x, x) : fraction * (square * x) + x;
  const V value = is_series ? series : 1 - fraction;
  return copysign(x > TERMS(TANH_FLAT_FROM) ? TERMS(TANH_FLAT) : value, signed_x);
}
