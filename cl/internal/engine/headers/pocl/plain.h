// The steps that need no pairs.

// A polynomial in plain arithmetic. Its terms go from the highest power down.
#define POLYNOMIAL(x, name) polynomial(x, TERMS(name), COUNT(TERMS(name)))
FOR_BOTH V polynomial(V x, constant F* terms, int count) {
  V sum = terms[0];
  UNROLLED for (int i = 1; i < count; i++) sum = sum * x + terms[i];
  return sum;
}

// The same, where each step rounds once.
#define FUSED_POLYNOMIAL(x, name) fused_polynomial(x, TERMS(name), COUNT(TERMS(name)))
FOR_BOTH V fused_polynomial(V x, constant F* terms, int count) {
  V sum = terms[0];
  UNROLLED for (int i = 1; i < count; i++) sum = fma(sum, x, (V)terms[i]);
  return sum;
}

// 2 to the power e, which must be a normal number.
#define POWER_OF_TWO(e) \
  PASTE(as_, V)(PASTE(convert_, MASK(F))(e + TERMS(BIAS)) << TERMS(FRACTION_BITS))

#define AS_NUMBERS(integers) PASTE(convert_, V)(integers)
#define BITS_OF(numbers) PASTE(as_, MASK(F))(numbers)
