// Arithmetic with about twice the bits. A pair stands for high + low. Its high part is always what
// plain arithmetic on the high parts gives, and its low part gathers what that rounds away.
typedef struct {
  V high, low;
} Pair;

FOR_BOTH Pair pair(V high, V low) { return (Pair){high, low}; }

FOR_BOTH Pair either(MASK(F) first, Pair a, Pair b) {
  return pair(first ? a.high : b.high, first ? a.low : b.low);
}

FOR_BOTH Pair pair_sum(V a, V b) {
  const V sum = a + b;
  const V part_of_b = sum - a;
  return pair(sum, (a - (sum - part_of_b)) + (b - part_of_b));
}

FOR_BOTH Pair pair_sum(Pair a, Pair b) {
  const Pair sum = pair_sum(a.high, b.high);
  return pair(sum.high, sum.low + (a.low + b.low));
}

// A sum in fewer steps, where the first number is zero or the larger.
FOR_BOTH Pair ordered_sum(V a, V b) {
  const V sum = a + b;
  return pair(sum, (a - sum) + b);
}

FOR_BOTH Pair ordered_sum(V a, Pair b) {
  const Pair sum = ordered_sum(a, b.high);
  return pair(sum.high, sum.low + b.low);
}

FOR_BOTH Pair ordered_sum(Pair a, Pair b) {
  const Pair sum = ordered_sum(a.high, b);
  return pair(sum.high, sum.low + a.low);
}

FOR_BOTH Pair pair_product(V a, V b) { return pair(a * b, fma(a, b, -(a * b))); }

FOR_BOTH Pair pair_product(Pair a, V b) {
  const Pair product = pair_product(a.high, b);
  return pair(product.high, fma(a.low, b, product.low));
}

FOR_BOTH Pair pair_product(Pair a, Pair b) {
  const Pair product = pair_product(a, b.high);
  return pair(product.high, fma(a.high, b.low, product.low));
}

// A product that is exact, as that with a power of two is.
FOR_BOTH Pair scaled(Pair a, V factor) { return pair(a.high * factor, a.low * factor); }

FOR_BOTH Pair pair_quotient(V a, V b) {
  const V inverse = 1 / b;
  const V high = a * inverse;
  return pair(high, fma(-high, b, a) * inverse);
}

// The number nearest to a pair, or NaN if an error of doubt could change which one that is.
FOR_BOTH V nearest_within(Pair a, V doubt) {
  const V above = a.high + (a.low + doubt);
  const V below = a.high + (a.low - doubt);
  return above == below ? above : (V)NAN;
}

FOR_BOTH V nearest(Pair a) { return nearest_within(a, a.high * TERMS(DRIFT)); }

// The result of a function that passes through zero. Near there, the low parts underflow.
FOR_BOTH V unless_tiny(V x, V result) {
  const V tiny = x == 0 ? x : (V)NAN;
  return fabs(x) < TERMS(TINY) ? tiny : result;
}

// Whether the low parts of a number's squares and quotients neither overflow nor underflow.
FOR_BOTH MASK(F) is_moderate(V x) {
  return (x == 0) | ((fabs(x) > 1 / TERMS(MODERATE)) & (fabs(x) < TERMS(MODERATE)));
}

// A constant that is kept as two numbers.
#define CONSTANT_PAIR(name) pair((V)TERMS(name)[0], (V)TERMS(name)[1])
