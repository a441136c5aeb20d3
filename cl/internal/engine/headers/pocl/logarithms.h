// Logarithms, for normal arguments that are not among the very largest.

// The e for which x / 2^e is from 0.75 up to 1.5.
FOR_BOTH int16 central_exponent(V x) {
  const MASK(F) bits = BITS_OF(x * ((F)4 / 3));
  return convert_int16(bits >> TERMS(FRACTION_BITS)) - TERMS(BIAS);
}

// f / (2 + f). The logarithm of 1 + f is an odd series in it.
FOR_BOTH Pair log_variable(V f) {
  const V inverse = 1 / (2 + f);
  const V high = f * inverse;
  return pair(high, fma(-high, f, fma((V)-2, high, f)) * inverse);
}

// Adds up the three parts of a logarithm, from the largest down.
FOR_BOTH V log_sum(Pair whole, Pair linear, V tail) {
  const Pair head = ordered_sum(whole, linear);
  const Pair all = ordered_sum(head.high, tail);
  return nearest(pair(all.high, all.low + head.low));
}

// The natural logarithm of (1 + f) * 2^e.
FOR_BOTH V natural_log(V f, int16 e) {
  const Pair s = log_variable(f);
  const V square = s.high * s.high;
  const V tail = square * s.high * POLYNOMIAL(square, LOG);
  return log_sum(pair_product(CONSTANT_PAIR(PAIR_LN_OF_TWO), AS_NUMBERS(e)), scaled(s, (V)2), tail);
}

FOR_BOTH V own_log(V x) {
  const int16 e = central_exponent(x);
  return x >= TERMS(LEAST) ? natural_log(x * POWER_OF_TWO(-e) - 1, e) : (V)NAN;
}

FOR_BOTH V own_log1p(V x) {
  const int16 e = central_exponent(x + 1);
  const V scale = POWER_OF_TWO(-e);
  return x > -1 ? unless_tiny(x, natural_log(x * scale + (scale - 1), e)) : (V)NAN;
}

FOR_BOTH V own_log10(V x) {
  const int16 e = central_exponent(x);
  const Pair s = log_variable(x * POWER_OF_TWO(-e) - 1);
  const V square = s.high * s.high;
  const V tail = square * s.high * POLYNOMIAL(square, LOG10);
  const Pair whole = pair_product(CONSTANT_PAIR(PAIR_LOG10_OF_TWO), AS_NUMBERS(e));
  const V value = log_sum(whole, pair_product(s, CONSTANT_PAIR(LOG10_SLOPE)), tail);
  return x >= TERMS(LEAST) ? value : (V)NAN;
}

// Near zero, PoCL's vector form has no logarithm in it, and so agrees.
FOR_BOTH V own_atanh(V x) {
  const V far = own_log1p(2 * fabs(x) / (1 - fabs(x))) / 2;
  return fabs(x) < 0.5f ? atanh(x) : copysign(far, x);
}
