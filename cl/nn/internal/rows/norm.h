// The steps of a layer norm, whose centre is the mean, or of an RMS norm, which has none.
//
// Two things keep a large mean from swamping the deviations. The mean is summed as distances from a
// pivot, which is the row's first element. And what is left of it after rounding shows in the sum
// of the deviations, and is taken off them.
#pragma once
#include "lanes.h"

#define HAS_CENTRE (OPERATION == LAYER_NORM)
#define BY_MAXIMUM false
#define HAS_RESIDUAL(row) ((row)->residual.data != 0)

INLINE T first_of(Line line) { return READ(U, line.data, 0); }

INLINE T pivot_of(const Row* row) {
  return first_of(row->x) + (HAS_RESIDUAL(row) ? first_of(row->residual) : 0);
}

INLINE T centre_of(const Row* row, T pivot, T sum) { return pivot + sum * (1 / (T)row->length); }

// Returns the deviations, and adds their squares and themselves to the totals.
INLINE Piece centred(const Row* row, Column piece, Piece values, T centre, Piece totals[2]) {
  const Piece deviations = only_existing(row, piece, values - centre, 0);
  totals[0] += deviations * deviations;
  if (HAS_CENTRE) totals[1] += deviations;
  return deviations;
}

// The factor of each deviation, and what is taken off it first.
INLINE T2 scaling_of(const Row* row, T2 totals) {
  const T2 means = totals * (1 / (T)row->length);
  const T variance = means.x - means.y * means.y;
  return (T2)(rsqrt((variance < 0 ? 0 : variance) + row->number), means.y);
}

INLINE Piece finished(const Row* row, Column piece, Piece deviations, T2 scaling) {
  Piece values = (deviations - scaling.y) * scaling.x;
  if (row->gain.data) values *= load_piece(row, row->gain, piece);
  if (HAS_CENTRE && row->bias.data) values += load_piece(row, row->bias, piece);
  return values;
}
