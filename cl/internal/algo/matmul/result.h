// The way of every kernel's sums to the result. A sum, of type T, is scaled by alpha, and beta
// times the old element is added. That is the first argument of the formula, whose value is stored
// as U. The formula's arrays are views from 1 on, and have the shape of the result, which is view
// 0.
//
// If k is cut into parts, the sums are stored as they are, and parts.cl finishes them.
#pragma once
#include "activation.h"
#include "quad_formula.h"
#include "store.h"

#define T4 VECTOR(T, 4)

// A task's share of the result. Rows and columns count from its corner.
typedef struct {
  global U* data;
  Inputs in;
  Place corner, down, across;
  T alpha, beta;
  global T* partial;  // null, unless k is cut
  long partial_pitch;
  int rows, columns;
  bool has_quads;  // whether write_quads can be used
} Result;

// The elements from one row of partial sums to the next, which are whole quads.
INLINE long partial_pitch(long n) { return (n + 3) & ~3L; }

// Whether all views lie in whole, aligned quads along their rows. An input may also repeat there.
INLINE bool lies_in_quads(const Result* out) {
  bool all = out->columns % 4 == 0;
  FOR_VIEWS(view) {
    const bool aligned = ((out->corner.of[view] | out->down.of[view]) & 3) == 0;
    all &= out->across.of[view] == 1 ? aligned : view > 0 && out->across.of[view] == 0;
  }
  return all;
}

// The same share with its rows as columns.
INLINE Result transposed(const Result* out) {
  Result t = *out;
  t.down = out->across;
  t.across = out->down;
  t.rows = out->columns;
  t.columns = out->rows;
  t.has_quads = t.partial != 0 || lies_in_quads(&t);
  return t;
}

INLINE Place place_in(const Result* out, int row, int column) {
  return moved(moved(out->corner, out->down, row), out->across, column);
}

// The formula of a sum, and of one lane of the arrays' quads. The sum replaces p0 in a variable of
// its own, since Mesa 25 can lose a change to a copy of a struct.
#define AS_VARIABLE_ARRAY(name, type, element, view) \
  const HELD(type) name = CONVERT(element, type, loaded->name[lane]);
#define AS_VARIABLE_SCALAR(name, type) HELD(type) name = out->in.name;
#define AS_ARGUMENT_ARRAY(name, type, element, view) , name
#define AS_ARGUMENT_SCALAR(name, type) , name
INLINE T formula_of(T sum, const Result* out, const Loaded* loaded, int lane) {
  INPUTS(AS_VARIABLE)
  p0 = sum;
  return formula(0 INPUTS(AS_ARGUMENT));
}

#define AS_FIRST_LANE_ARRAY(name, type, element, view) \
  loaded.name[0] = READ(element, out->in.name, at.of[view]);
#define AS_FIRST_LANE_SCALAR(name, type)
INLINE void write_sum(const Result* out, int row, int column, T sum) {
  if (out->partial) {
    out->partial[row * out->partial_pitch + column] = sum;
    return;
  }
  const Place at = place_in(out, row, column);
  Loaded loaded;
  INPUTS(AS_FIRST_LANE)
  sum *= out->alpha;
  if (out->beta != 0) sum += out->beta * (T)READ(U, out->data, at.of[0]);
  store(out->data, at.of[0], formula_of(sum, out, &loaded, 0));
}

// Loops over count pointers that are a step apart. Adding is much faster than multiplying here.
#define FOR_QUADS(i, p, first, step) \
  p = (first);                       \
  UNROLLED for (int i = 0; i < count; i++, p += (step))

// Reads the formula's arrays for a constant count of quads, whose rows are apart.
#define AS_QUADS_ARRAY(name, type, element, view)                                \
  global const STORED(element) * name;                                           \
  if (out->across.of[view] != 0) {                                               \
    FOR_QUADS(i, name, out->in.name + at.of[view], apart * out->down.of[view])   \
    READ_VECTOR(element, loaded[i].name, name, 0)                                \
  } else {                                                                       \
    FOR_QUADS(i, name, out->in.name + at.of[view], apart * out->down.of[view]) { \
      const HELD(element) x = READ(element, name, 0);                            \
      FOR_LANES(lane) loaded[i].name[lane] = x;                                  \
    }                                                                            \
  }
#define AS_QUADS_SCALAR(name, type)
INLINE void load_inputs(Loaded* loaded, int count, const Result* out, Place at,
                        int apart){INPUTS(AS_QUADS)}

INLINE T4 old_elements(global const U* p) {
  HELD(U) old[4];
  READ_VECTOR(U, old, p, 0)
  return (T4)((T)old[0], (T)old[1], (T)old[2], (T)old[3]);
}

INLINE void store_formula(global U* p, const Result* out, T4 quad, const Loaded* loaded) {
  T values[4] = {quad.x, quad.y, quad.z, quad.w};
  FOR_LANES(lane) values[lane] = formula_of(values[lane], out, loaded, lane);
  store4(p, 0, values);
}

#define MOST_QUADS 8

// Writes a constant count of quads in one column, whose rows are apart. All must exist. It changes
// sums. The reads come first, so that their delays overlap.
INLINE void write_quads(const Result* out, int row, int apart, int column, T4* sums, int count) {
  if (out->partial) {
    global T* p;
    global T* const first = out->partial + row * out->partial_pitch + column;
    FOR_QUADS(i, p, first, apart * out->partial_pitch) { *(global T4*)p = sums[i]; }
    return;
  }
  const Place at = place_in(out, row, column);
  global U* p;
  global U* const first = out->data + at.of[0];
  const long step = apart * out->down.of[0];
  Loaded loaded[MOST_QUADS];
  load_inputs(loaded, count, out, at, apart);
  UNROLLED for (int i = 0; i < count; i++) sums[i] *= out->alpha;
  if (out->beta != 0) {
    FOR_QUADS(i, p, first, step) sums[i] += out->beta * old_elements(p);
  }
  FOR_QUADS(i, p, first, step) store_formula(p, out, sums[i], &loaded[i]);
}

// Writes as many of four sums in a row as exist, in any layout. column is a multiple of four.
INLINE void write_up_to_4(const Result* out, int row, int column, T4 sums) {
  if (row >= out->rows || column >= out->columns) return;
  if (out->has_quads) {
    write_quads(out, row, 1, column, &sums, 1);
    return;
  }
  const int end = min(column + 4, out->columns);
#pragma unroll 1
  for (; column < end; column++, sums = sums.yzwx) write_sum(out, row, column, sums.x);
}
