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
#pragma once
#include "convert.h"
#include "loops.h"
#include "walk.h"

#define Piece VECTOR(T, PIECE)
#define FOR_ELEMENTS(i) UNROLLED for (int i = 0; i < PIECE; i++)

typedef union {
  Piece whole;
  T each[PIECE];
} Elements;

// A piece as memory holds it. On a CPU it may lie at any address.
#if !IS_HALF(U)
#define StoredPiece Piece
typedef T Stored;
#elif PIECE == 8
#define StoredPiece uint4
typedef ushort Stored;
#else
#define StoredPiece uint8
typedef ushort Stored;
#endif
typedef StoredPiece __attribute__((aligned(sizeof(Stored) * (SERIAL ? 1 : PIECE)))) InMemory;
typedef union {
  StoredPiece whole;
  Stored each[PIECE];
} Raw;

// One array's part in a row. Its data is null if there is no such array.
typedef struct {
  global const Stored* data;
  long step;
} Line;

typedef struct {
  Line x, residual, gain, bias;
  global Stored* out;
  long length;  // zero for lanes that have no row
  int lanes, lane;
  bool in_vectors;
  T number;  // the scale, or epsilon
} Row;

// The walk leads from one row of x and of the residual to the next. The steps are those along a row
// of x, the residual, the gain and the bias.
#define PARAMETERS                                                                      \
  long rows, long length, int lanes, int in_vectors, T number, global Stored *out,      \
      global const Stored *x, global const Stored *residual, global const Stored *gain, \
      global const Stored *bias, long gain_offset, long bias_offset, long4 steps, WALK_PARAMETERS

INLINE Line line_at(global const Stored* array, long offset, long step) {
  const Line line = {array ? array + offset : array, step};
  return line;
}

// Declares the row with an index, in a function that has PARAMETERS.
#define DECLARE_ROW(row, index)                                \
  const Walk walk = WALK;                                      \
  const long existing = min((long)(index), max(rows - 1, 0L)); \
  const Place at = seek(&walk, walk.start, 0, rank, existing); \
  Row row = {{x + at.of[0], steps.x},                          \
             line_at(residual, at.of[1], steps.y),             \
             line_at(gain, gain_offset, steps.z),              \
             line_at(bias, bias_offset, steps.w),              \
             out + existing * length,                          \
             (index) < rows ? length : 0,                      \
             SERIAL ? 1 : lanes,                               \
             SERIAL ? 0 : get_local_id(0) & (lanes - 1),       \
             in_vectors,                                       \
             number}

// A piece is known by the column of its first element. These give a lane's first piece, the columns
// to its next, and those between a piece's elements.
INLINE int first_piece(const Row* row) { return row->lane * (row->in_vectors ? PIECE : 1); }
INLINE int between_pieces(const Row* row) { return row->lanes * PIECE; }
INLINE int between_elements(const Row* row) { return row->in_vectors ? 1 : row->lanes; }

// Whether a piece that exists is a whole vector. Only a CPU has rows that end inside one.
INLINE bool is_vector(const Row* row, long piece) {
  return row->in_vectors && (!SERIAL || piece + PIECE <= row->length);
}

// Loops over the elements of a piece that exist.
#if SERIAL
#define FOR_EXISTING(i, column, row, piece) \
  PLAIN_LOOP for (long i = 0, column = piece; i < PIECE && column < (row)->length; i++, column++)
#else
#define FOR_EXISTING(i, column, row, piece)                                       \
  FOR_ELEMENTS(i)                                                                 \
  for (long column = piece + i * between_elements(row), once = 1; once; once = 0) \
    if (column < (row)->length)
#endif

// Elements that do not exist are zeros.
INLINE StoredPiece load_stored(const Row* row, Line line, long piece) {
  Raw raw = {0};
  if (!is_vector(row, piece)) {
    FOR_EXISTING(i, column, row, piece) raw.each[i] = line.data[column * line.step];
    return raw.whole;
  }
  return piece < row->length ? *(global const InMemory*)(line.data + piece) : (StoredPiece)0;
}

INLINE Piece widened(StoredPiece stored) {
#if IS_HALF(U)
  return VECTOR(vload_half, PIECE)(0, (const half*)&stored);
#else
  return stored;
#endif
}

INLINE Piece load_piece(const Row* row, Line line, long piece) {
  return widened(load_stored(row, line, piece));
}

INLINE void store_piece(const Row* row, long piece, Piece values) {
  Raw raw;
#if IS_HALF(U)
  PASTE(VECTOR(vstore_half, PIECE), _rte)(values, 0, (half*)raw.each);
#else
  raw.whole = values;
#endif
  if (is_vector(row, piece)) {
    *(global InMemory*)(row->out + piece) = raw.whole;
  } else {
    FOR_EXISTING(i, column, row, piece) row->out[column] = raw.each[i];
  }
}

// The values of a piece, with a filler in place of those that lie past the row's end.
INLINE Piece only_existing(const Row* row, long piece, Piece values, T filler) {
  if (is_vector(row, piece)) return values;
  const Elements all = {values};
  Elements kept = {(Piece)filler};
  FOR_EXISTING(i, column, row, piece) kept.each[i] = all.each[i];
  return kept.whole;
}
