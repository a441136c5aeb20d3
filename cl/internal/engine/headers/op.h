// The operator of a reduction or scan. The host defines the bodies COMBINE and IDENTITY, and
// whether the operator is COMMUTATIVE, and COMPENSATED, which it is for a sum of floats.
#pragma once
#include "arithmetic.h"
#include "expression.h"

INLINE T combine(T p0, T p1){COMBINE} INLINE T identity(void){IDENTITY}

// A running result is a total and an error, which start as the identity and zero. For a sum of
// floats, the error gathers what each addition rounds away. Up to 2^14 steps then lose about as
// much as one does, even where every step rounds the same way.
INLINE void accumulate(T* total, T* error, T x) {
  const T next = combine(*total, x);
#if COMPENSATED
  *error += x - (next - *total);
#endif
  *total = next;
}

// The value of a running result. After an infinity or a NaN, the error means nothing.
INLINE T settled(T total, T error) {
#if COMPENSATED
  return total + (fabs(error) < HIGHEST ? error : 0);
#else
  return total;
#endif
}

// accumulate for any number of steps. It is slower, since it moves the error into the total each
// time.
INLINE void accumulate_and_settle(T* total, T* error, T x) {
  accumulate(total, error, x);
#if COMPENSATED
  const T next = settled(*total, *error);
  *error -= next - *total;
  *total = next;
#endif
}
