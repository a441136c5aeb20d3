// Arg-min or arg-max, for GPUs. The setting is 1 for the largest.
#include "arithmetic.h"

#define ANY_ORDER 1
#define OUT int

// For arg-min, the value is mirrored, so that the larger always wins.
typedef struct {
  T value;
  int index;  // -1 for none
} Value;

typedef Value Running;

INLINE Value nothing(void) {
  const Value none = {LOWEST, -1};
  return none;
}

// NaN beats every number.
INLINE bool beats(T a, T b) { return !(a <= b) & !is_nan(b); }

INLINE Running begin(T first) { return nothing(); }
INLINE Value value_of(Running found) { return found; }

INLINE void take(Running* found, T x, int turn, T largest) {
#if IS_FLOAT(T)
  const T value = largest != 0 ? x : -x;
#else
  const T value = largest != 0 ? x : ~x;
#endif
  const bool wins = beats(value, found->value) | (found->index < 0);
  found->value = wins ? value : found->value;
  found->index = wins ? turn : found->index;
}

// The lower index wins among equals, and as an unsigned number, -1 is the highest.
INLINE Value join(Value a, Value b, T largest) {
  const bool tie_goes_to_b = !beats(a.value, b.value) & ((uint)b.index < (uint)a.index);
  Value winner = a;  // Mesa 25 gets a choice of each field by itself wrong
  if (beats(b.value, a.value) | tie_goes_to_b) winner = b;
  return winner;
}

INLINE void finish(global OUT* out, long i, Value found, T largest) { out[i] = found.index; }

#include "teams.h"
