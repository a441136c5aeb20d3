// A reduction of FORMULA by an operator, for GPUs. The setting is what the result is divided by.
#include "op.h"
#include "store.h"

#define ANY_ORDER COMMUTATIVE
#define OUT STORED(U)

typedef struct {
  T total, error;
} Running;

typedef T Value;

INLINE Running begin(T first) {
  const Running running = {identity(), 0};
  return running;
}

INLINE void take(Running* r, T x, int turn, T divisor) { accumulate(&r->total, &r->error, x); }
INLINE Value value_of(Running r) { return settled(r.total, r.error); }
INLINE Value nothing(void) { return identity(); }
INLINE Value join(Value a, Value b, T divisor) { return combine(a, b); }

INLINE void finish(global OUT* out, long i, Value value, T divisor) {
#if COMPENSATED
  if (divisor != 1) value = divide_closely(value, divisor);
#endif
  store(out, i, value);
}

#include "teams.h"
