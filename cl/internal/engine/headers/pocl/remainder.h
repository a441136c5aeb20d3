// fmod, which is exact. A rounded quotient of this size is the whole one, or one more.
FOR_BOTH V own_fmod(V x, V y) {
  const V ratio = fabs(x / y);
  const V whole = AS_NUMBERS(convert_int16(ratio < 0x1p22f ? ratio : 0));
  const V rest = fma(-whole, fabs(y), fabs(x));
  const V value = copysign(rest < 0 ? rest + fabs(y) : rest, x);
  return is_moderate(x) & is_moderate(y) & (ratio < 0x1p22f) ? value : (V)NAN;
}
