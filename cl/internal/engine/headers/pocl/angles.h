// The angles and the length of a point. Each angle is some quarter turns and a small rest.

FOR_BOTH V turned(V quarters, Pair rest) {
  return nearest(ordered_sum(scaled(CONSTANT_PAIR(QUARTER_TURN), quarters), rest));
}

// The arctangent of s, which is from 0 to 1.
FOR_BOTH Pair small_atan(Pair s) {
  const Pair square = pair_product(s, s);
  const V t = nearest(square);
  Pair series = ordered_sum((V)TERMS(ATAN_THIRD), t * POLYNOMIAL(t, ATAN));
  if (!IS_SINGLE) series.low = 0;  // in doubles, that step is plain too
  return ordered_sum(s, pair_product(s, pair_product(square, series)));
}

FOR_BOTH V own_atan2(V y, V x) {
  const MASK(F) is_steep = fabs(y) > fabs(x);
  const MASK(F) is_left = x < 0;
  const Pair slope = pair_quotient(is_steep ? fabs(x) : fabs(y), is_steep ? fabs(y) : fabs(x));
  const V quarters = is_steep ? (V)1 : is_left ? (V)2 : (V)0;
  const V angle = turned(quarters, scaled(small_atan(slope), is_steep ^ is_left ? (V)-1 : (V)1));
  return is_moderate(x) & is_moderate(y) ? copysign(angle, y) : (V)NAN;
}

FOR_BOTH V own_atan(V x) { return own_atan2(x, (V)1); }

// The square root, with the high part that one step of Newton's method gives.
FOR_BOTH Pair pair_root(V x) {
  const V root = sqrt(x);
  const V half_inverse = 0.5f / root;
  const V high = (x + root * root) * half_inverse;
  return pair(high, fma(fma(-root, root, x), half_inverse, root - high));
}

// For an x below 0.5, its arcsine. For a larger one, half of its arccosine. PoCL's acos of floats
// multiplies in another order than the rest.
FOR_BOTH Pair small_asin(V x, bool for_acos) {
  const V square = x < 0.5f ? x * x : (1 - x) / 2;
  const Pair sine = either(x < 0.5f, pair(x, (V)0), pair_root(square));
  const V series = POLYNOMIAL(square, ASIN);
  const V tail =
      for_acos && IS_SINGLE ? series * sine.high * square : series * (square * sine.high);
  const Pair sum = ordered_sum(sine.high, tail);
  return pair(sum.high, sum.low + sine.low);
}

FOR_BOTH V own_asin(V x) {
  const MASK(F) is_small = fabs(x) < 0.5f;
  const Pair rest = scaled(small_asin(fabs(x), false), is_small ? (V)1 : (V)-2);
  return fabs(x) < 1 ? copysign(turned(is_small ? (V)0 : (V)1, rest), x) : (V)NAN;
}

FOR_BOTH V own_acos(V x) {
  const MASK(F) is_small = fabs(x) < 0.5f;
  const V sign = copysign((V)1, x);
  const Pair rest = scaled(small_asin(fabs(x), true), is_small ? -sign : 2 * sign);
  return turned(is_small ? (V)1 : 1 - sign, rest);
}

FOR_BOTH V own_hypot(V x, V y) {
  const Pair square = pair_sum(pair_product(x, x), pair_product(y, y));
  const V root = sqrt(square.high);
  const V length = nearest(pair(root, (fma(-root, root, square.high) + square.low) / (2 * root)));
  return is_moderate(x) & is_moderate(y) ? (root == 0 ? root : length) : (V)NAN;
}
