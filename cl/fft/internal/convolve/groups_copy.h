// How a group moves a tile into local memory, and out of it. In each step, a team of items shares
// a line. sharing.go deals them out so that neighbouring items touch neighbouring memory.
#pragma once
#include "tiles.h"

#define ROLLED _Pragma("nounroll")

// n / d for numbers up to 2^10, given the host's reciprocal of d.
INLINE int small_quotient(int n, int reciprocal) { return n * reciprocal >> RECIPROCAL_BITS; }

// An item's part in a step. The lines of all the tile's images are numbered together.
typedef struct {
  int member, team;
  int first_line, teams;
  int image_lines, reciprocal;
} Share;

// The first line of an item that is in no team. No tile has so many.
#define NO_LINE (1 << 10)

INLINE Share share_of(int8 deal) {
  const int team = deal.s0, teams = deal.s1, together = deal.s2, neighbours = deal.s3;
  const int slow = small_quotient(get_local_id(0), deal.s4);
  const int fast = get_local_id(0) - slow * neighbours;
  const int member = together ? fast : slow, line = together ? slow : fast;
  const Share share = {member, team,    member < team && line < teams ? line : NO_LINE,
                       teams,  deal.s5, deal.s6};
  return share;
}

typedef struct {
  int image, line;
} Line;

INLINE Line line_of(const Share* share, int number) {
  const int image = small_quotient(number, share->reciprocal);
  const Line line = {image, number - image * share->image_lines};
  return line;
}

// Loops over the numbers of an item's lines.
#define FOR_LINES(number, share, tile)                                                          \
  ROLLED for (int number = share.first_line; number < tile->images.outputs * share.image_lines; \
              number += share.teams)

// The distances in local memory from one line, image and line of taps to the next.
typedef struct {
  int line, image, taps, reciprocal_of_taps;
} Pitches;

INLINE int held_at(const Pitches* pitches, Line at) {
  return at.image * pitches->image + at.line * pitches->line;
}

// The elements that an item asks for in one turn of its loop.
#define AT_ONCE 8

#if NVIDIA >= 80
// Starts to copy to every step-th element before end. The copies pass through no register, so an
// item need not wait for any until it has asked for all. The steps are in PTX too, since the
// compiler would keep each of their multiples in a register.
INLINE void load_run(local T* to, int step, local T* end, global const T* from, long stride) {
  uint address = (size_t)to;
  const uint end_address = (size_t)end;
  ROLLED while (address < end_address) {
    UNROLLED for (int k = 0; k < AT_ONCE; k++) {
      asm volatile(
          "{ .reg .pred wanted; setp.lt.u32 wanted, %0, %2;"
          "  @wanted cp.async.ca.shared.global [%0], [%1], %5;"
          "  add.u32 %0, %0, %3; add.s64 %1, %1, %4; }"
          : "+r"(address), "+l"(from)
          : "r"(end_address), "r"(step * (int)sizeof(T)), "l"(stride * (long)sizeof(T)),
            "n"((int)sizeof(T))
          : "memory");
    }
  }
}

INLINE void await_loads(void) { asm volatile("cp.async.wait_all;" : : : "memory"); }
#else
// Copies to every step-th element before end.
INLINE void load_run(local T* to, int step, local T* end, global const T* from, long stride) {
  ROLLED for (int left = end - to; left > 0; left -= AT_ONCE * step) {
    T values[AT_ONCE];
    UNROLLED for (int k = 0; k < AT_ONCE; k++) {
      values[k] = k * step < left ? *from : 0;
      from += stride;
    }
    UNROLLED for (int k = 0; k < AT_ONCE; k++) {
      if (k * step < left) *to = values[k];
      to += step;
    }
  }
}

INLINE void await_loads(void) {}
#endif

INLINE void clear(local T* line, int first, int end, const Share* share) {
  ROLLED for (int i = first + share->member; i < end; i += share->team) line[i] = 0;
}

INLINE void load_lines(local T* held, const Pitches* pitches, int8 deal, const Tile* tile,
                       const Piece* along, const Piece* across) {
  const Share share = share_of(deal);
  const long stride = tile->along.stride;
  FOR_LINES(number, share, tile) {
    const Line at = line_of(&share, number);
    const bool inside = at.line >= across->first && at.line < across->end;
    const int end = inside ? along->end : along->first;
    local T* line = held + number * pitches->line;
    clear(line, 0, along->first, &share);
    clear(line, end, along->needed, &share);

    const int i = along->first + share.member;
    global const T* from = x_of(tile, along, across) + (at.image * tile->images.stride +
                                                        at.line * tile->across.stride + i * stride);
    load_run(line + i, share.team, line + end, from, share.team * stride);
  }
}

INLINE void load_taps(local T* taps, const Pitches* pitches, const Tile* tile, const Piece* along,
                      const Piece* across) {
  ROLLED for (int i = get_local_id(0); i < across->taps * pitches->taps; i += ITEMS) {
    const int line = small_quotient(i, pitches->reciprocal_of_taps), t = i - line * pitches->taps;
    if (t < along->taps) {
      taps[i] =
          taps_of(tile, along, across)[line * tile->across.tap_stride + t * tile->along.tap_stride];
    }
  }
}

// Whether the result has a line, and where that starts.
INLINE bool exists(const Tile* tile, Line at) {
  return at.image < tile->images.outputs && at.line < tile->across.outputs;
}

INLINE global T* out_of(const Tile* tile, Line at) {
  return tile->out + (at.image * tile->images.out_stride + at.line * tile->across.out_stride);
}

// For lines that are rows.
INLINE void store_lines(local const T* held, const Pitches* pitches, int8 deal, const Tile* tile) {
  const Share share = share_of(deal);
  FOR_LINES(number, share, tile) {
    const Line at = line_of(&share, number);
    const int count = exists(tile, at) ? tile->along.outputs : 0;
    local const T* from = held + held_at(pitches, at);
    global T* to = out_of(tile, at);
    ROLLED for (int i = share.member; i < count; i += 4 * share.team) {
      UNROLLED for (int k = 0; k < 4; k++) {
        if (i + k * share.team < count) to[i + k * share.team] = from[i + k * share.team];
      }
    }
  }
}
