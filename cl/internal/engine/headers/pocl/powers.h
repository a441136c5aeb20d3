// pow, which is exp of y times the logarithm of x. It has polynomials of its own for both.

// The natural logarithm of a positive, normal x. That is m * 2^e, with an m from 2/3 up to 4/3.
FOR_BOTH Pair pair_log(V x) {
  const MASK(F) above = BITS_OF(x) - BITS_OF((V)2 / 3);
  const int16 e = convert_int16(above >> TERMS(FRACTION_BITS));
  const Pair s = log_variable(x * POWER_OF_TWO(-e) - 1);
  const Pair square = pair_product(s, s);
  Pair series = pair_product(square, FUSED_POLYNOMIAL(nearest(square), POW_LOG));
  series = ordered_sum(CONSTANT_PAIR(POW_TWO_THIRDS), series);
  series = ordered_sum(scaled(s, (V)2), pair_product(pair_product(s, square), series));
  return ordered_sum(pair_product(CONSTANT_PAIR(PAIR_LN_OF_TWO), AS_NUMBERS(e)), series);
}

// exp of z, if the result is far from the ends of the range, and the n of its factor 2^n is clear.
FOR_BOTH V exp_of_pair(Pair z) {
  const V turns = z.high * TERMS(LOG2_OF_E);
  const int16 n = nearest_integer(fabs(z.high) < TERMS(POW_EXP_LIMIT) ? turns : 0);
  const Pair whole = pair_product(CONSTANT_PAIR(PAIR_LN_OF_TWO), -AS_NUMBERS(n));
  const Pair loose = pair_sum(z, whole);
  const Pair rest = pair_sum(loose.high, loose.low);

  const V doubt = z.high * TERMS(POW_DRIFT);
  const V series = FUSED_POLYNOMIAL(nearest_within(rest, doubt), POW_EXP);
  const Pair sum = ordered_sum(rest, pair_product(pair_product(rest, rest), series));
  const V power = (nearest_within(sum, doubt) + 1) * POWER_OF_TWO(n);
  return fabs(turns - AS_NUMBERS(n)) < 0.4998f ? power : (V)NAN;
}

FOR_BOTH V own_pow(V x, V y) {
  const V power = exp_of_pair(pair_product(pair_log(fabs(x)), y));
  const V of_zero = y >= TERMS(LEAST) ? (V)0 : (V)NAN;
  const V size = fabs(x) >= TERMS(LEAST) ? power : x == 0 ? of_zero : (V)NAN;

  const int16 integer = convert_int16(fabs(y) < 0x1p30f ? y : 0);
  const V for_integer = AS_NUMBERS(integer & 1) == 1 ? copysign(size, x) : size;
  const V for_others = signbit(x) ? (V)NAN : size;
  return y == AS_NUMBERS(integer) ? for_integer : for_others;
}
