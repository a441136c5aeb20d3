// The three steps of row.h, for the host's OPERATION.
#pragma once
#include "row.h"
#if OPERATION == SOFTMAX || OPERATION == LOG_SOFTMAX
#include "softmax.h"
#else
#include "norm.h"
#endif

#define NOTHING_FOUND (BY_MAXIMUM ? -INFINITY : 0)

// Takes a piece into what the first step has found.
INLINE Piece with_piece(const Row* row, Piece found, Column piece, Piece values, T pivot) {
  values = only_existing(row, piece, values - pivot, NOTHING_FOUND);
  return JOINED(found, values, BY_MAXIMUM);
}

INLINE T join_centres(const Row* row, local T2* room, Piece found, T pivot) {
  const T2 own = (T2)(across_piece(found, BY_MAXIMUM), 0);
  return centre_of(row, pivot, across_lanes(row, room, own, BY_MAXIMUM).x);
}

INLINE T2 join_totals(const Row* row, local T2* room, const Piece totals[2]) {
  const T2 own = (T2)(across_piece(totals[0], false), across_piece(totals[1], false));
  return scaling_of(row, across_lanes(row, room, own, false));
}

// Defines a GPU's two kernels. Each calls a function with in_vectors as a constant, so that it
// needs only the registers of its own way.
#define KERNEL(name, function, way)     \
  GROUP(GROUP_ITEMS) name(PARAMETERS) { \
    DECLARE_ROOM(room);                 \
    function(room, ARGUMENTS(way));     \
  }
#define KERNELS(function) KERNEL(by_vectors, function, true) KERNEL(by_elements, function, false)
