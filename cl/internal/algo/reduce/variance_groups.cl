// A variance in one pass, for GPUs. The setting is what the squared distances are divided by.
//
// A lane follows its mean by Welford's method, and parts are joined by Chan's. The line's first
// element is subtracted from all the others first, so that a large mean costs no precision.
#include "arithmetic.h"
#include "store.h"

#define ANY_ORDER 1
#define OUT STORED(U)

typedef struct {
  T count, mean, squares;  // squares is the sum of the squared distances from the mean
} Value;

typedef struct {
  Value so_far;
  T origin;
} Running;

INLINE Value nothing(void) {
  const Value none = {0, 0, 0};
  return none;
}

INLINE Running begin(T first) {
  const Running running = {nothing(), first};
  return running;
}

INLINE Value value_of(Running running) { return running.so_far; }

INLINE void take(Running* running, T x, int turn, T divisor) {
  Value* v = &running->so_far;
  const T shifted = x - running->origin, distance = shifted - v->mean;
  v->count += 1;
  v->mean += v->count == 1 ? distance : distance / v->count;
  v->squares += distance * (shifted - v->mean);
}

INLINE Value join(Value a, Value b, T divisor) {
  const T count = a.count + b.count, distance = b.mean - a.mean;
  const T shift = distance * (a.count == 0 ? 1 : b.count / count);
  const Value both = {count, a.mean + shift, a.squares + b.squares + distance * (shift * a.count)};
  return both;
}

INLINE void finish(global OUT* out, long i, Value v, T divisor) {
  store(out, i, divide_closely(v.squares, divisor));
}

#include "teams.h"
