// The order of sorts and top-k, as unsigned integers: a lower key comes first.
#pragma once
#include "common.h"

typedef BITS(T) Key;

#define KEY_SIGN ((Key)1 << (WIDTH(T) - 1))
#define LAST_KEY (~(Key)0)

// NaN comes last in both directions, and the two zeros are equal. A key loses their bits, so an
// algorithm moves the values and derives keys as it goes.
Key key_of(T value, bool descending) {
  const Key flip = descending ? LAST_KEY : 0;
#if IS_FLOAT(T)
  const Key bits = PASTE(as_, BITS(T))(value), magnitude = bits & ~KEY_SIGN;
  if (magnitude > PASTE(as_, BITS(T))(HIGHEST)) return LAST_KEY;
  return (bits == magnitude ? KEY_SIGN + magnitude : KEY_SIGN - magnitude) ^ flip;
#else
  return ((Key)value ^ ((T)-1 < 0 ? KEY_SIGN : 0)) ^ flip;
#endif
}
