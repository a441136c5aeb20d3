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
#include "store.h"
#include "walk.h"
#if NVIDIA
#include "ptx.h"
#endif

// What counts along a row. One that needs more than an int is streamed.
#if STREAMS
typedef long Count;
#else
typedef int Count;
#endif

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

// A lane's part in one array's row. Its data is null if there is no such array.
typedef struct {
  global const U* data;
  Count apart;  // a step along the row, times the lanes
} Line;

// A row as one lane sees it. The lane holds a segment of its own elements at a time. It numbers
// those from zero, and knows a piece by its first.
typedef struct {
  Line x, residual, gain, bias;
  global U* out;
  Count own;    // the lane's elements
  Count most;   // that any lane has
  Count start;  // of the segment, among those
  int count;    // in the segment
  int lanes, lane;
  bool in_vectors;
  T pivot;     // the row's first element, with its residual
  T fraction;  // one over the row's length
  T number;    // the scale, or epsilon
} Row;

// Each argument costs a launch some time, so most numbers come in one vector, which these name. The
// walk leads from one row of x and of the residual to the next.
#define LENGTH numbers.s0
#define LANES numbers.s1
#define GAIN_OFFSET numbers.s2
#define BIAS_OFFSET numbers.s3
#define STEPS numbers.hi  // along a row of x, the residual, the gain and the bias
#define PARAMETERS                                                                                \
  long rows, long8 numbers, T number, global U *out, global const U *x, global const U *residual, \
      global const U *gain, global const U *bias, WALK_PARAMETERS
#define ARGUMENTS                                                                             \
  rows, numbers, number, out, x, residual, gain, bias, sizes, strides_0, strides_1, offset_0, \
      offset_1, rank

INLINE int log2_of(int power) { return 31 - clz(power); }

INLINE void find_line(Line* line, const Row* row, global const U* array, long offset, Count step) {
  const int column = row->lane * (row->in_vectors ? PIECE : 1);
  if (row->in_vectors) step = 1;
  line->data = array ? array + offset + column * step : array;
  line->apart = step * row->lanes;
}

INLINE void find_row(Row* row, long index, bool in_vectors, PARAMETERS) {
  const Walk walk = WALK;
  const Place at = seek(&walk, walk.start, 0, rank, index);
  row->lanes = STREAMS ? GROUP_ITEMS : (int)LANES;
  row->lane = get_local_id(0) & (row->lanes - 1);
  row->in_vectors = in_vectors;
  find_line(&row->x, row, x, at.of[0], STEPS.x);
  find_line(&row->residual, row, residual, at.of[1], STEPS.y);
  find_line(&row->gain, row, gain, GAIN_OFFSET, STEPS.z);
  find_line(&row->bias, row, bias, BIAS_OFFSET, STEPS.w);

  // The lanes take turns at elements, or at whole vectors.
  const int turn = in_vectors && !SERIAL ? PIECE : 1;
  const Count turns = (Count)((ulong)LENGTH / turn);
  row->out = out + index * LENGTH + row->lane * turn;
  row->own = ((turns - row->lane + row->lanes - 1) >> log2_of(row->lanes)) * turn;
  row->most = ((turns + row->lanes - 1) >> log2_of(row->lanes)) * turn;
  row->pivot = READ(U, x, at.of[0]) + (residual ? READ(U, residual, at.of[1]) : 0);
  row->fraction = 1 / (T)(Count)LENGTH;
  row->number = number;
}

// Whether a piece that exists is a whole vector. Only a CPU has rows that end inside one.
INLINE bool is_vector(const Row* row, int piece) {
  return row->in_vectors && (!SERIAL || piece + PIECE <= row->count);
}

// NVIDIA's vload_half8 would split the load, and take the halves apart with further instructions.
INLINE Piece widened(StoredPiece stored) {
#if IS_HALF(U) && NVIDIA
  return (Piece)(two_floats(stored.x), two_floats(stored.y), two_floats(stored.z),
                 two_floats(stored.w));
#elif IS_HALF(U)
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

// Elements that do not exist are zeros. Only the load itself has a condition, so a GPU needs no
// branch, and can have the loads of all its pieces in flight.
INLINE Piece load_piece(const Row* row, Line line, int piece) {
  global const U* from = line.data + (row->start + piece) * line.apart;
  if (is_vector(row, piece)) {
    return widened(SERIAL || piece < row->count ? *(global const InMemory*)from : (StoredPiece)0);
  }
  Elements loaded;
  FOR_ELEMENTS(i) {
    loaded.each[i] = piece + i < row->count ? READ(U, from, 0) : 0;
    from += line.apart;
  }
  return loaded.whole;
}

// The piece's first element must exist.
INLINE void store_piece(const Row* row, int piece, Piece values) {
  global U* to = row->out + (row->start + piece) * row->lanes;
  if (is_vector(row, piece)) {
    *(global InMemory*)to = narrowed(values);
    return;
  }
  const Elements stored = {values};
  FOR_ELEMENTS(i) {
    if (piece + i < row->count) store(to, 0, stored.each[i]);
    to += row->lanes;
  }
}

// The values of such a piece, with a filler in place of those that do not exist.
INLINE Piece only_existing(const Row* row, int piece, Piece values, T filler) {
  if (is_vector(row, piece)) return values;
  Elements kept = {values};
  FOR_ELEMENTS(i) {
    if (piece + i >= row->count) kept.each[i] = filler;
  }
  return kept.whole;
}
