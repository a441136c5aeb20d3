// erf and erfc. Each has a polynomial for each of a few ranges, which are the columns of a table.

// The number in a row of a table for each lane's range. ends has where all ranges but the last end.
FOR_BOTH V by_range(V x, constant F* ends, constant F* row, int ranges) {
  V term = row[ranges - 1];
  UNROLLED for (int i = ranges - 2; i >= 0; i--) term = x < ends[i] ? (V)row[i] : term;
  return term;
}
#define TERM(x, name, row) by_range(x, TERMS(name##_ENDS), row, COUNT(row))

// Defines name(x, t), the polynomial in t of the range of x. Its last terms are pairs, with a row
// for each part.
#define RANGED_POLYNOMIAL(name, table)                                  \
  FOR_BOTH Pair name(V x, Pair t) {                                     \
    Pair sum = pair(TERM(x, table, TERMS(table)[0]), (V)0);             \
    UNROLLED for (int i = 1; i < COUNT(TERMS(table)); i++) {            \
      sum.high = sum.high * t.high + TERM(x, table, TERMS(table)[i]);   \
    }                                                                   \
    UNROLLED for (int i = 0; i < COUNT(TERMS(table##_PAIRS)); i += 2) { \
      const V high = TERM(x, table, TERMS(table##_PAIRS)[i]);           \
      const V low = TERM(x, table, TERMS(table##_PAIRS)[i + 1]);        \
      sum = pair_sum(pair_product(t, sum), pair(high, low));            \
    }                                                                   \
    return sum;                                                         \
  }
RANGED_POLYNOMIAL(erf_polynomial, ERF)
RANGED_POLYNOMIAL(erfc_polynomial, ERFC)

FOR_BOTH Pair one_minus(Pair a) { return ordered_sum((V)1, pair(-a.high, -a.low)); }

// In its first range erf is odd. In the others it is 1 - exp of a polynomial, and then it is 1.
FOR_BOTH V own_erf(V signed_x) {
  const V x = min(fabs(signed_x), (V)TERMS(ERF_FLAT_FROM));
  const MASK(F) is_odd = x < TERMS(ERF_ENDS)[0];
  const Pair sum = erf_polynomial(x, pair(is_odd ? x * x : x, (V)0));
  const Pair product = pair_product(sum, x);
  const Pair power = pair_exp(IS_SINGLE ? product : sum);
  const V value = nearest(either(is_odd, product, one_minus(power)));
  return unless_tiny(signed_x, copysign(x < TERMS(ERF_FLAT_FROM) ? value : 1, signed_x));
}

// In its first two ranges erfc is exp of a polynomial; in doubles, the first is 1 - erf instead. In
// the others it is exp(-x^2) / x, times exp of a polynomial in 1 / x.
FOR_BOTH V own_erfc(V signed_x) {
  const V x = fabs(signed_x);
  const MASK(F) is_odd = IS_SINGLE ? (MASK(F))0 : x < 1;
  const MASK(F) is_near = x < TERMS(ERFC_ENDS)[1];
  const Pair square = pair_product(x, x);
  const Pair inverse = pair_quotient((V)1, x);
  const Pair variable = either(is_odd, square, either(is_near, pair(x, (V)0), inverse));
  const Pair sum = erfc_polynomial(x, variable);
  const Pair product = pair_product(sum, x);
  const Pair power = pair_exp(either(is_near, product, pair_sum(scaled(square, (V)-1), sum)));
  const Pair near = either(is_odd, one_minus(product), power);
  const V value = nearest(either(is_near, near, pair_product(power, inverse)));
  return signed_x < 0 ? 2 - value : value;
}
