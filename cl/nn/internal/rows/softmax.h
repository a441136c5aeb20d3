// The steps of a softmax, or of its logarithm. The centre is the largest score.
#pragma once
#include "lanes.h"

#define HAS_CENTRE true
#define BY_MAXIMUM true
#define USES(line) false  // of the residual, the gain and the bias

DEFINE_POWERS_OF_TWO(powers_of_two, PIECE)

// What the first step joins, and the centre that it makes of that.
INLINE Piece term_of(const Row* row, Piece scores) { return scores; }
INLINE T centre_of(const Row* row, T largest) { return largest; }

// Returns what the last step needs, and adds to the totals. Only the first total is used.
INLINE Piece centred(const Row* row, int piece, Piece scores, T centre, Piece totals[2]) {
  const Piece below = only_existing(row, piece, scores - centre, -INFINITY);
  const Piece powers = powers_of_two(below * (row->number * ONE_OVER_LN_2));
  totals[0] += powers;
  return OPERATION == SOFTMAX ? powers : below;
}

INLINE T2 scaling_of(const Row* row, T2 totals) {
  return (T2)(OPERATION == SOFTMAX ? 1 / totals.x : log(totals.x), 0);
}

INLINE Piece scaled(const Row* row, Piece values, T2 scaling) {
  return OPERATION == SOFTMAX ? values * scaling.x : values * row->number - scaling.x;
}
