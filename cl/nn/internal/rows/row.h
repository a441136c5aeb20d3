// A row, and how the work-items that share it read and write it. Rows hold U, and are computed in
// T.
//
// Every operation takes three steps along a row, and its lanes join what they found in between:
//
//   1. Find the centre: the largest score, or the mean.
//   2. Take the centre from each element, and add up what is left, or a function of that.
//   3. Scale each element by the totals.
//
// A lane's elements come in pieces of PIECE. If the row lies in vectors, a piece is one of those.
// Otherwise neighbouring lanes take neighbouring elements, and those of a piece are lanes apart.
//
// A file that includes this one first defines Column, the type that counts along a row.
#pragma once
#include "convert.h"
#include "loops.h"
#include "store.h"
#include "walk.h"

#define Piece VECTOR(T, PIECE)
#if SERIAL
#define FOR_ELEMENTS(i) PLAIN_LOOP for (int i = 0; i < PIECE; i++)
#else
#define FOR_ELEMENTS(i) UNROLLED for (int i = 0; i < PIECE; i++)
#endif

typedef union {
  Piece whole;
  T each[PIECE];
} Elements;

// A piece as memory holds it. On a CPU it may lie at any address.
#if !IS_HALF(U)
#define StoredPiece Piece
#elif PIECE == 8
#define StoredPiece uint4
#else
#define StoredPiece uint8
#endif
typedef StoredPiece __attribute__((aligned(WIDTH(U) / 8 * (SERIAL ? 1 : PIECE)))) InMemory;

// One array's part in a row. Its data is null if there is no such array.
typedef struct {
  global const U* data;
  Column step;
} Line;

typedef struct {
  Line x, residual, gain, bias;
  global U* out;
  Column length;
  int lanes, lane;
  bool in_vectors;
  T number;  // the scale, or epsilon
} Row;

// The walk leads from one row of x and of the residual to the next. The steps are those along a row
// of x, the residual, the gain and the bias.
#define PARAMETERS                                                                               \
  long rows, long length, int lanes, int in_vectors, T number, global U *out, global const U *x, \
      global const U *residual, global const U *gain, global const U *bias, long gain_offset,    \
      long bias_offset, long4 steps, WALK_PARAMETERS

#define ARGUMENTS(in_vectors)                                                                      \
  rows, length, lanes, in_vectors, number, out, x, residual, gain, bias, gain_offset, bias_offset, \
      steps, sizes, strides_0, strides_1, offset_0, offset_1, rank

INLINE Line line_at(global const U* array, long offset, long step) {
  const Line line = {array ? array + offset : array, step};
  return line;
}

// Declares the row with an index, in a function that has PARAMETERS.
#define DECLARE_ROW(row, index)                                \
  const Walk walk = WALK;                                      \
  const Place at = seek(&walk, walk.start, 0, rank, index);    \
  const Row row = {{x + at.of[0], steps.x},                    \
                   line_at(residual, at.of[1], steps.y),       \
                   line_at(gain, gain_offset, steps.z),        \
                   line_at(bias, bias_offset, steps.w),        \
                   out + (index)*length,                       \
                   length,                                     \
                   SERIAL ? 1 : lanes,                         \
                   SERIAL ? 0 : get_local_id(0) & (lanes - 1), \
                   in_vectors,                                 \
                   number}

// A piece is known by the column of its first element. These give a lane's first piece, the columns
// to its next, and those between a piece's elements.
INLINE int first_piece(const Row* row) { return row->lane * (row->in_vectors ? PIECE : 1); }
INLINE int between_pieces(const Row* row) { return row->lanes * PIECE; }
INLINE int between_elements(const Row* row) { return row->in_vectors ? 1 : row->lanes; }

// Whether a piece that exists is a whole vector. Only a CPU has rows that end inside one.
INLINE bool is_vector(const Row* row, Column piece) {
  return row->in_vectors && (!SERIAL || piece + PIECE <= row->length);
}

INLINE Piece widened(StoredPiece stored) {
#if IS_HALF(U)
  return VECTOR(vload_half, PIECE)(0, (const half*)&stored);
#else
  return stored;
#endif
}

INLINE StoredPiece narrowed(Piece values) {
#if IS_HALF(U)
  StoredPiece stored;
  PASTE(VECTOR(vstore_half, PIECE), _rte)(values, 0, (half*)&stored);
  return stored;
#else
  return values;
#endif
}

// What lies past the row's end repeats its end. So a GPU needs no branch here, and can have the
// loads of all its pieces in flight.
INLINE Piece load_piece(const Row* row, Line line, Column piece) {
  if (is_vector(row, piece)) {
    return widened(
        *(global const InMemory*)(line.data + (SERIAL ? piece : min(piece, row->length - PIECE))));
  }
  Elements loaded;
  FOR_ELEMENTS(i) {
    const Column column = min(piece + i * between_elements(row), row->length - 1);
    loaded.each[i] = READ(U, line.data, column * line.step);
  }
  return loaded.whole;
}

// The piece must start in the row.
INLINE void store_piece(const Row* row, Column piece, Piece values) {
  if (is_vector(row, piece)) {
    *(global InMemory*)(row->out + piece) = narrowed(values);
    return;
  }
  const Elements stored = {values};
  FOR_ELEMENTS(i) {
    const Column column = piece + i * between_elements(row);
    if (column < row->length) store(row->out, column, stored.each[i]);
  }
}

// The values of such a piece, with a filler in place of those that lie past the row's end.
INLINE Piece only_existing(const Row* row, Column piece, Piece values, T filler) {
  if (is_vector(row, piece)) return values;
  Elements kept = {values};
  FOR_ELEMENTS(i) {
    if (piece + i * between_elements(row) >= row->length) kept.each[i] = filler;
  }
  return kept.whole;
}
