// The direct method on a GPU; see tiles.h. A group computes a tile, and each of its items a strip
// of consecutive outputs on one line. The lines are an image's rows or its columns, as groups.go
// decides.
//
// An item holds its sums and a CHUNK of taps in registers. So each element that it reads from local
// memory serves a whole chunk of products. Every size of chunk has code of its own, since a zero in
// place of a missing tap would carry a NaN to outputs whose window does not hold it.
#include "groups_copy.h"

#define STRIP (sizeof(T) == 4 ? FLOAT_STRIP : DOUBLE_STRIP)
#define T4 VECTOR(T, 4)

// Adds the products of count taps, which must be a constant, on each of some lines.
INLINE void sum_chunk(T* sums, int count, int lines, local const T* held, local const T* taps,
                      const Pitches* pitches) {
  ROLLED for (int line = 0; line < lines; line++) {
    T chunk[CHUNK + 4];  // whole vectors, for up to CHUNK + 1 taps
    UNROLLED for (int t = 0; t < CHUNK + 4; t += 4) {
      if (t >= count) break;
      const T4 four = *(local const T4*)(taps + t);
      chunk[t] = four.x;
      chunk[t + 1] = four.y;
      chunk[t + 2] = four.z;
      chunk[t + 3] = four.w;
    }
    UNROLLED for (int i = 0; i < STRIP + CHUNK; i++) {
      if (i >= STRIP + count - 1) break;
      const T value = held[i];
      UNROLLED for (int t = 0; t <= CHUNK; t++) {
        if (t < count && i - t >= 0 && i - t < STRIP) sums[i - t] += chunk[t] * value;
      }
    }
    held += pitches->line;
    taps += pitches->taps;
  }
}

// The last chunk may have one more tap, which would be slow by itself.
INLINE void sum_piece(T* sums, int length, int lines, local const T* held, local const T* taps,
                      const Pitches* pitches) {
#define CASE(count)                                             \
  case count:                                                   \
    sum_chunk(sums, count, lines, held + t, taps + t, pitches); \
    break;

  int t = 0;
  ROLLED while (t < length) {
    const int count = length - t > CHUNK + 1 ? CHUNK : length - t;
    switch (count) { CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) CASE(9) }
    t += count;
  }
}

// For strips down columns, whose neighbours make up a row of the result.
INLINE void store_strip(const T* sums, int first, const Tile* tile, Line at) {
  global T* to = out_of(tile, at) + first * tile->along.out_stride;
  UNROLLED for (int i = 0; i < STRIP; i++) {
    if (i < tile->along.outputs - first) *to = sums[i];
    to += tile->along.out_stride;
  }
}

// The arguments from sharing.go.
#define SHARING int8 loading, int8 summing, int8 storing, int4 distances

INLINE void convolve_tile(const Tile* tile, bool in_pieces, local T* held, local T* taps, SHARING) {
  const Pitches pitches = {distances.x, distances.y, distances.z, distances.w};
  const Share share = share_of(summing);
  const Line at = line_of(&share, share.first_line);
  const int first = share.member * STRIP;
  const bool has_strip = exists(tile, at) && first < tile->along.outputs;
  const int strip = held_at(&pitches, at) + first;
  const bool along_rows = storing.s2;

  T sums[STRIP];
  UNROLLED for (int i = 0; i < STRIP; i++) sums[i] = 0;
  Piece along = in_pieces ? first_piece(&tile->along) : only_piece(&tile->along);
  Piece across = in_pieces ? first_piece(&tile->across) : only_piece(&tile->across);
  do {  // Mesa's compiler ends the process if this loop has a pragma
    load_lines(held, &pitches, loading, tile, &along, &across);
    load_taps(taps, &pitches, tile, &along, &across);
    await_loads();
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_strip) sum_piece(sums, along.taps, across.taps, held + strip, taps, &pitches);
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (in_pieces && next_pieces(tile, &along, &across));

  if (!along_rows) {
    if (has_strip) store_strip(sums, first, tile, at);
    return;
  }
  // Strips along rows go back through local memory, so that neighbours write neighbours.
  if (has_strip) UNROLLED for (int i = 0; i < STRIP; i++) held[strip + i] = sums[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  store_lines(held, &pitches, storing, tile);
}

// Most filters are one piece. Without the loop over pieces, a kernel needs far fewer instructions
// to start.
GROUP(ITEMS) convolve_at_once(PARAMETERS, SHARING) {
  local T held[TILE_BYTES / sizeof(T)];
  local T4 taps[TAP_BYTES / sizeof(T4)];
  if (turns == 0) return;
  FIND_TILE(tile, get_group_id(0));
  convolve_tile(&tile, false, held, (local T*)taps, loading, summing, storing, distances);
}

GROUP(ITEMS) convolve_in_pieces(PARAMETERS, SHARING) {
  local T held[TILE_BYTES / sizeof(T)];
  local T4 taps[TAP_BYTES / sizeof(T4)];
  if (turns == 0) return;
  FIND_TILE(tile, get_group_id(0));
  convolve_tile(&tile, true, held, (local T*)taps, loading, summing, storing, distances);
}
