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

// A value that has this key.
T value_of(Key key, bool descending) {
  const Key rising = descending ? ~key : key;
#if IS_FLOAT(T)
  if (key == LAST_KEY) return NAN;
  return PASTE(as_, T)(rising >= KEY_SIGN ? rising - KEY_SIGN : (KEY_SIGN - rising) | KEY_SIGN);
#else
  return PASTE(as_, T)(rising ^ ((T)-1 < 0 ? KEY_SIGN : 0));
#endif
}

// Whether values with different bits have this key, as the zeros do, and the NaNs.
bool is_shared(Key key, bool descending) {
  return IS_FLOAT(T) && (key == LAST_KEY || key == key_of(0, descending));
}
