// The steps of a layer norm, whose centre is the mean, or of an RMS norm, which has none.
//
// Two things keep a large mean from swamping the deviations. The mean is summed as distances from a
// pivot, which is the row's first element. And what is left of it after rounding shows in the sum
// of the deviations, and is taken off them.
#pragma once
#include "lanes.h"

#define HAS_CENTRE (OPERATION == LAYER_NORM)
#define BY_MAXIMUM false
#define USES(line) ((line).data != 0)

// What the first step joins, and the centre that it makes of that.
INLINE Piece term_of(const Row* row, Piece values) { return values - row->pivot; }
INLINE T centre_of(const Row* row, T sum) { return row->pivot + sum * row->fraction; }

// Returns the deviations, and adds their squares and themselves to the totals.
INLINE Piece centred(const Row* row, int piece, Piece values, T centre, Piece totals[2]) {
  const Piece deviations = only_existing(row, piece, values - centre, 0);
  totals[0] += deviations * deviations;
  if (HAS_CENTRE) totals[1] += deviations;
  return deviations;
}

// The factor of each deviation, and what is then taken off.
INLINE T2 scaling_of(const Row* row, T2 totals) {
  const T2 means = totals * row->fraction;
  const T variance = means.x - means.y * means.y;
  const T factor = rsqrt((variance < 0 ? 0 : variance) + row->number);
  return (T2)(factor, HAS_CENTRE ? means.y * factor : 0);
}

INLINE Piece scaled(const Row* row, Piece deviations, T2 scaling) {
  return deviations * scaling.x - scaling.y;
}
