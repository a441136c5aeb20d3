// Reduces a chunk of one line where it lies. The runs of the line must be dense, unless the
// operator has to take their elements in order.
#pragma once
#include "formula.h"
#include "loops.h"
#include "op.h"
#include "pass.h"

// A stretch is this many neighbouring elements, which are computed together.
#define STRETCH 64

// Asks for the memory of count elements of each input. count is a constant.
#define AS_FETCH_ARRAY(name, type, element, view) FETCH_ALL(in.name + at.of[view], count);
#define AS_FETCH_SCALAR(name, type)
INLINE void fetch_inputs(Inputs in, Place at, int count) { INPUTS(AS_FETCH) }

#if TRUTH_VALUES
// Takes a dense run of at least LONG_RUN elements, of which any one may decide the result.
INLINE T take_run(Inputs in, Place start, long count) {
  const T deciding = combine(0, 1);
  PLAIN_LOOP for (long i = 0; i < count; i += LONG_RUN) {
    const Place at = moved(start, unit_step(), min(i, count - LONG_RUN));
    uchar found = 0;
    for (int j = 0; j < LONG_RUN; j++) found |= formula_at(in, at, unit_step(), j) == deciding;
    if (found) return deciding;
  }
  return !deciding;
}
#elif COMMUTATIVE
typedef VECTOR(T, 16) Lanes;

// combine for each lane. The built-in operators are written in these four functions.
#define AS_WRAPPING PASTE(as_, VECTOR(WRAPPING, 16))
#define AS_LANES PASTE(as_, VECTOR(T, 16))
#define add_wrapping(a, b) AS_LANES(AS_WRAPPING(a) + AS_WRAPPING(b))
#define multiply_wrapping(a, b) AS_LANES(AS_WRAPPING(a) * AS_WRAPPING(b))
#define least(a, b) ((a < b) | (a != a) ? a : b)
#define greatest(a, b) ((a > b) | (a != a) ? a : b)
INLINE Lanes combine_lanes(Lanes p0, Lanes p1) { COMBINE }
#undef add_wrapping
#undef multiply_wrapping
#undef least
#undef greatest

// accumulate for each lane.
INLINE void accumulate_lanes(Lanes* totals, Lanes* errors, Lanes x) {
  const Lanes next = combine_lanes(*totals, x);
#if COMPENSATED
  *errors += x - (next - *totals);
#endif
  *totals = next;
}

// Settles the lanes, and combines them in a tree.
INLINE T join_lanes(Lanes x, Lanes errors) {
#if COMPENSATED
  x += fabs(errors) < HIGHEST ? errors : 0;
#endif
  x = combine_lanes(x, (Lanes)(x.hi, x.lo));
  x = combine_lanes(x, (Lanes)(x.s45670123, x.hi));
  return combine(combine(x.s0, x.s2), combine(x.s1, x.s3));
}

// Takes a dense run of at least LONG_RUN elements, with a running result in each lane.
INLINE T take_run(Inputs in, Place start, long count) {
  const Place step = unit_step();
  Lanes totals = identity(), errors = 0;
  long i = 0;
  PLAIN_LOOP for (; i + STRETCH <= count; i += STRETCH) {
    fetch_inputs(in, moved(start, step, i + FETCH_DISTANCE), STRETCH);
    union {
      T each[STRETCH];
      Lanes parts[STRETCH / 16];
    } x;
    LOOP_OF_64 for (long j = 0; j < STRETCH; j++) x.each[j] = formula_at(in, start, step, i + j);
    const Lanes low = combine_lanes(x.parts[0], x.parts[1]);
    const Lanes high = combine_lanes(x.parts[2], x.parts[3]);
    accumulate_lanes(&totals, &errors, combine_lanes(low, high));
  }
  PLAIN_LOOP for (; i < count; i += 16) {
    const long first = min(i, count - 16);  // the last lanes may overlap those before them
    fetch_inputs(in, moved(start, step, i + FETCH_DISTANCE), 16);
    union {
      T each[16];
      Lanes whole;
    } x;
    VECTOR_LOOP for (int j = 0; j < 16; j++) {
      const T value = formula_at(in, start, step, first + j);
      x.each[j] = j < (int)(i - first) ? identity() : value;
    }
    accumulate_lanes(&totals, &errors, x.whole);
  }
  return join_lanes(totals, errors);
}
#endif

INLINE T reduce_runs(Inputs in, const Walk* walk, Chunk c, int line_axes) {
  const Place step = step_along(walk, 0);
  T total = identity(), error = 0;
  Run run = {moved(c.line, step, c.start), c.end - c.start};
  PLAIN_LOOP for (long turn = c.start; turn < c.end; turn += run.count) {
    if (line_axes > 1) {
      run = run_at(walk, c.line, line_axes, quotient(turn, walk->sizes[0]), turn, c.end);
    }
#if COMMUTATIVE
    if (run.count >= LONG_RUN) {
      accumulate(&total, &error, take_run(in, run.at, run.count));
      continue;
    }
#endif
    PLAIN_LOOP for (long i = 0; i < run.count; i++) {
      accumulate(&total, &error, formula_at(in, run.at, step, i));
    }
  }
  return settled(total, error);
}
