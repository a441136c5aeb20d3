// What the kernels of the direct method share. A task computes one tile of the result.
//
// The host has reversed the filter, so along each axis
//
//     out[i] = sum over t of filter[t] * x[origin + i + t]
//
// where i counts from the tile's start, and x is zero outside its size. The task takes the filter
// in pieces. For each, it copies the part of x that it needs to fast memory, with those zeros. So
// the sums need not know x's strides or its borders.
#pragma once
#include "short_walk.h"

// The views of the walk over tiles, as in direct.go.
enum { IN_X, IN_OUT, ON_ALONG, ON_ACROSS, ON_IMAGES };

#define PARAMETERS                                                                                \
  SHORT_WALK_PARAMETERS, global T *out, global const T *x, global const T *filter, long last_tap, \
      long8 along_axis, long8 across_axis, long8 images_axis

// One axis of a tile. The host sees to it that positions fit an int.
typedef struct {
  long stride, tap_stride, out_stride;
  int origin, size;
  int outputs;
  int first_tap, end_tap;  // the others meet only zeros in this tile
  int piece;
} Side;

INLINE Side side_at(long8 numbers, int origin) {
  const int size = numbers.s0, end = numbers.s1, taps = numbers.s2, tile = numbers.s6;
  Side side;
  side.origin = origin;
  side.size = size;
  side.stride = numbers.s3;
  side.tap_stride = numbers.s4;
  side.out_stride = numbers.s5;
  side.piece = numbers.s7;
  side.outputs = min(end - origin, tile);
  side.first_tap = max(1 - origin - side.outputs, 0);
  side.end_tap = min(size - origin, taps);
  return side;
}

// A tile is some lines in each of some images. The pointer into x may lie outside the array.
typedef struct {
  global T* out;
  global const T* x;
  global const T* filter;
  Side along, across, images;
} Tile;

#define FIND_TILE(tile, task)                                                        \
  const ShortWalk walk = SHORT_WALK;                                                 \
  const Place start = OFFSETS;                                                       \
  const uint turn = task;                                                            \
  Spot spot;                                                                         \
  find_spots(&spot, &walk, &turn, 1);                                                \
  const Tile tile = {out + (start.of[IN_OUT] + spot.of[IN_OUT]),                     \
                     x + (start.of[IN_X] + spot.of[IN_X]),                           \
                     filter + last_tap,                                              \
                     side_at(along_axis, start.of[ON_ALONG] + spot.of[ON_ALONG]),    \
                     side_at(across_axis, start.of[ON_ACROSS] + spot.of[ON_ACROSS]), \
                     side_at(images_axis, start.of[ON_IMAGES] + spot.of[ON_IMAGES])}

// Some consecutive taps along one axis. The tile's outputs need so many elements for them, and of
// those, the ones from first up to end lie inside x.
typedef struct {
  int tap, taps;
  int needed, first, end;
} Piece;

INLINE Piece piece_of(const Side* side, int tap, int taps) {
  const int position = side->origin + tap;
  Piece piece;
  piece.tap = tap;
  piece.taps = taps;
  piece.needed = side->outputs + piece.taps - 1;
  piece.first = max(-position, 0);
  piece.end = min(side->size - position, piece.needed);
  return piece;
}

INLINE Piece piece_at(const Side* side, int tap) {
  return piece_of(side, tap, min(side->end_tap - tap, side->piece));
}

INLINE Piece only_piece(const Side* side) { return piece_of(side, 0, side->piece); }

INLINE Piece first_piece(const Side* side) { return piece_at(side, side->first_tap); }

// Goes to the filter's next piece, and reports whether there is one.
INLINE bool next_pieces(const Tile* tile, Piece* along, Piece* across) {
  int along_tap = along->tap + along->taps, across_tap = across->tap;
  if (along_tap == tile->along.end_tap) {
    along_tap = tile->along.first_tap;
    across_tap += across->taps;
  }
  if (across_tap == tile->across.end_tap) return false;
  *along = piece_at(&tile->along, along_tap);
  *across = piece_at(&tile->across, across_tap);
  return true;
}

// Where the first line of a piece starts in x, and in the filter.
INLINE global const T* x_of(const Tile* tile, const Piece* along, const Piece* across) {
  return tile->x + (along->tap * tile->along.stride + across->tap * tile->across.stride);
}

INLINE global const T* taps_of(const Tile* tile, const Piece* along, const Piece* across) {
  return tile->filter +
         (along->tap * tile->along.tap_stride + across->tap * tile->across.tap_stride);
}
