// The way of a CPU's sums from scratch memory to the result. It does what result.h does, but for
// many sums at once, so that tile.h can call the formula's math functions on vectors.
#pragma once
#include "serial_vector.h"

#define KEPT T
#define KEEP(x) (x)
#include "tile.h"

// Each lane's first argument is the sum that its result replaces.
#undef LANE_INPUTS
#define LANE_INPUTS              \
  in.p0 = results[first + lane]; \
  INPUTS(AS_LANE)

INLINE void apply_formula(T* RESTRICT results, Copies* RESTRICT copies, Inputs in, Tile piece) {
  const int total = piece.width * piece.rows;
  UNROLLED for (int i = 0; i < SPAN; i++) results[total + i] = 0;
  load_tile(copies, in, piece, false);
  PLAIN_LOOP for (int first = 0; first < total; first += STAGE_LANES) {
    const int count = in_spans(min(total - first, STAGE_LANES));
    STAGES
  }
}

#define VECTOR_AT(p) (*(LOOSE(T, LANES)*)(p))

// Makes the formula's first arguments for a row. It may write up to a whole vector.
INLINE void scale_row(T* values, global const T* sums, int width, const Result* out, long at) {
  const T alpha = out->alpha, beta = out->beta;
  PLAIN_LOOP for (int i = 0; i < width; i += LANES) {
    VECTOR_AT(values + i) = alpha * *(global const TV*)(sums + i);
  }
  if (beta == 0) return;
  const long step = out->across.of[0];
  global const U* old = out->data + at;
  int i = 0;
  PLAIN_LOOP for (; step == 1 && i + LANES <= width; i += LANES) {
    VECTOR_AT(values + i) += beta * GET(U, LANES, old + i);
  }
  PLAIN_LOOP for (; i < width; i++) values[i] += beta * (T)READ(U, old, i * step);
}

INLINE void store_row(global U* to, long step, const T* values, int width) {
  int i = 0;
  PLAIN_LOOP for (; step == 1 && i + LANES <= width; i += LANES) {
    PUT(U, LANES, to + i, VECTOR_AT(values + i));
  }
  PLAIN_LOOP for (; i < width; i++) store(to, i * step, values[i]);
}

// Some of a tile's sums, and their place in it. Their rows are aligned, and end in whole vectors.
typedef struct {
  global T* data;
  int pitch;
  int row, column, rows, columns;
} Sums;

INLINE void store_partial(const Result* out, Sums s) {
  global T* to = out->partial + s.row * out->partial_pitch + s.column;
  PLAIN_LOOP for (int row = 0; row < s.rows; row++, to += out->partial_pitch, s.data += s.pitch) {
    PLAIN_LOOP for (int i = 0; i < s.columns; i += 4) PUT(T, 4, to + i, GET(T, 4, s.data + i));
  }
}

OUT_OF_LINE void finish(const Result* out, const Sums* sums) {
  const Sums s = *sums;
  if (out->partial) {
    store_partial(out, s);
    return;
  }
  T values[TILE + SPAN] ALIGNED;
  Copies copies;
  forget_copies(&copies);
  PLAIN_LOOP for (int column = 0; column < s.columns; column += TILE) {
    const int width = min(s.columns - column, TILE);
    const int height = width * s.rows <= TILE ? s.rows : TILE / width;
    PLAIN_LOOP for (int row = 0; row < s.rows; row += height) {
      const Place at = place_in(out, s.row + row, s.column + column);
      const int rows = min(s.rows - row, height);
      const long down = out->down.of[0];
      PLAIN_LOOP for (int i = 0; i < rows; i++) {
        global const T* from = s.data + (row + i) * s.pitch + column;
        scale_row(values + i * width, from, width, out, at.of[0] + i * down);
      }
#if !NO_FORMULA
      const Tile piece = {at, out->across, out->down, times(out->down, rows), width, rows};
      apply_formula(values, &copies, out->in, piece);
#endif
      PLAIN_LOOP for (int i = 0; i < rows; i++) {
        store_row(out->data + at.of[0] + i * down, out->across.of[0], values + i * width, width);
      }
    }
  }
}
