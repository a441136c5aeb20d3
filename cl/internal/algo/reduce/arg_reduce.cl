// One pass of arg-min or arg-max. Each chunk becomes its best value and that value's index. The
// first pass has no indices to read, and the last no values to write.
#include "arithmetic.h"
#include "pass.h"

#define PARAMETERS                                                                                 \
  PASS_PARAMETERS, global const T *values, global const int *indices, int largest, global T *best, \
      global int *where

// The view of the values, and of their indices.
#define INPUT 1

typedef struct {
  T value;
  int index;  // -1 for none
} Candidate;

// NaN beats every number.
INLINE bool beats(T a, T b, int largest) {
  return (largest ? a > b : a < b) || (is_nan(a) && !is_nan(b));
}

// Takes an element that comes after all that found has seen.
INLINE void consider(Candidate* found, global const T* values, global const int* indices, long at,
                     long turn, int largest) {
  const T value = values[at];
  if (found->index < 0 || beats(value, found->value, largest)) {
    found->value = value;
    found->index = indices != 0 ? indices[at] : (int)turn;
  }
}

#if SERIAL
GROUP(1) find_best(PARAMETERS) {
  FOR_EACH(task, tasks) {
    const Walk walk = WALK;
    const Chunk c = chunk_at(&walk, task, length, lines, chunk, line_axes);
    const long step = walk.strides[INPUT][0];
    Candidate found = {0, -1};
    FOR_RUNS(run, &walk, c.line, line_axes, c.start, c.end) {
      for (long i = 0; i < run.count; i++) {
        consider(&found, values, indices, run.at.of[INPUT] + i * step, run.turn + i, largest);
      }
    }
    if (best != 0) best[c.result] = found.value;
    where[c.result] = found.index;
  }
}
#else
// The lower index wins among equals.
INLINE Candidate better(Candidate a, Candidate b, int largest) {
  if (a.index < 0 || b.index < 0) return a.index < 0 ? b : a;
  if (beats(a.value, b.value, largest)) return a;
  return beats(b.value, a.value, largest) || b.index < a.index ? b : a;
}
#define BETTER(a, b) better(a, b, largest)

GROUP(ITEMS) find_best(PARAMETERS) {
  local Candidate shared[ITEMS];
  const Walk walk = WALK;
  const Member member = member_of_team(team_bits, across);
  const Chunk c = chunk_at(&walk, member.task, length, lines, chunk, line_axes);
  const long end = member.task < tasks ? c.end : 0, step = walk.strides[INPUT][0];
  const int team = 1 << team_bits;
  Candidate found = {0, -1};
  if (line_axes == 1) {
    UNROLLED_BY_4 for (long i = c.start + member.number; i < end; i += team) {
      consider(&found, values, indices, c.line.of[INPUT] + i * step, i, largest);
    }
  } else {
    for (long i = c.start + member.number; i < end; i += team) {
      consider(&found, values, indices, seek(&walk, c.line, 0, line_axes, i).of[INPUT], i, largest);
    }
  }
  JOIN_TEAM(BETTER, found, shared, member, team_bits)
  if (member.task < tasks && member.number == 0) {
    if (best != 0) best[c.result] = found.value;
    where[c.result] = found.index;
  }
}
#endif
