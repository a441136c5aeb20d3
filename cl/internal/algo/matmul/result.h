// The way of every kernel's sums to the result. A sum, of type T, is scaled by alpha, and beta
// times the old element is added. That is the first argument of the formula, whose value is stored
// as U. The formula's arrays are views from 1 on, and have the shape of the result, which is view 0.
//
// If k is cut into parts, the sums are stored as they are, and parts.cl finishes them.
#pragma once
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

INLINE Place place_in(const Result* out, int row, int column) {
  return moved(moved(out->corner, out->down, row), out->across, column);
}

INLINE void write_sum(const Result* out, int row, int column, T sum) {
  if (out->partial) {
    out->partial[row * out->partial_pitch + column] = sum;
    return;
  }
  const Place at = place_in(out, row, column);
  Inputs in = out->in;
  in.p0 = out->alpha * sum;
  if (out->beta != 0) in.p0 += out->beta * (T)READ(U, out->data, at.of[0]);
  store(out->data, at.of[0], formula_at(in, at, at, 0));
}

#define AS_QUAD_ARRAY(name, type, element, view)                    \
  if (out->across.of[view] != 0) {                                  \
    READ_VECTOR(element, loaded->name, out->in.name, at.of[view])   \
  } else {                                                          \
    const HELD(element) x = READ(element, out->in.name, at.of[view]); \
    FOR_LANES(lane) loaded->name[lane] = x;                         \
  }
#define AS_QUAD_SCALAR(name, type)
INLINE void load_inputs(Loaded* loaded, const Result* out, Place at) { INPUTS(AS_QUAD) }

INLINE void add_old_elements(T4* quad, const Result* out, long i) {
  HELD(U) old[4];
  READ_VECTOR(U, old, out->data, i)
  *quad += out->beta * (T4)((T)old[0], (T)old[1], (T)old[2], (T)old[3]);
}

INLINE void store_formula(const Result* out, long i, T4 quad, const Loaded* loaded) {
  T values[4] = {quad.x, quad.y, quad.z, quad.w};
  Inputs in = out->in;
  FOR_LANES(lane) {
    in.p0 = values[lane];
    values[lane] = formula_in(loaded, in, lane);
  }
  store4(out->data, i, values);
}

#define MOST_QUADS 8

// Writes a constant count of quads in one column, whose rows are apart. It leaves out those past
// the edges, and changes sums. All reads come first, so that their delays overlap.
INLINE void write_quads(const Result* out, int row, int apart, int column, T4* sums, int count) {
  const int rows_left = column < out->columns ? out->rows - row : 0;
#define FOR_QUADS(i) UNROLLED for (int i = 0; i < count; i++)
#define EXISTS(i) ((i)*apart < rows_left)
  if (out->partial) {
    global T* first = out->partial + row * out->partial_pitch + column;
    FOR_QUADS(i) if (EXISTS(i)) *(global T4*)(first + i * apart * out->partial_pitch) = sums[i];
    return;
  }
  const Place first = place_in(out, row, column);
  const long step = apart * out->down.of[0];
  Loaded loaded[MOST_QUADS];
  FOR_QUADS(i) if (EXISTS(i)) load_inputs(&loaded[i], out, moved(first, out->down, i * apart));
  FOR_QUADS(i) sums[i] *= out->alpha;
  if (out->beta != 0) {
    FOR_QUADS(i) if (EXISTS(i)) add_old_elements(&sums[i], out, first.of[0] + i * step);
  }
  FOR_QUADS(i) if (EXISTS(i)) store_formula(out, first.of[0] + i * step, sums[i], &loaded[i]);
#undef FOR_QUADS
#undef EXISTS
}

// Writes as many of four sums in a row as exist, in any layout. column is a multiple of four.
INLINE void write_up_to_4(const Result* out, int row, int column, T4 sums) {
  if (out->has_quads) {
    write_quads(out, row, 1, column, &sums, 1);
    return;
  }
  const int end = row < out->rows ? min(column + 4, out->columns) : 0;
#pragma unroll 1
  for (; column < end; column++, sums = sums.yzwx) write_sum(out, row, column, sums.x);
}
