// The stages of Stockham's method, for a group that holds LINES lines of LENGTH points in
// registers.
//
// A stage of a radix has LENGTH / radix butterflies for each line, and that is also its span: the
// distance between the points of one butterfly. Between two stages, the points change hands through
// local memory, first the real parts and then the imaginary ones. tiling.go describes the stages,
// and all of their numbers are constants.
#pragma once
#include "butterflies.h"
#include "roots.h"

typedef struct {
  int first, second;  // the factors of the radix
  int done;           // the product of the radices before
  int roots;          // where its own start in RADIX_ROOTS
  int across;         // whether neighbouring items take neighbouring lines, and not points
  int pad, pitch;     // of the results in local memory: the gap after each block, and a line's room
} Stage;

INLINE int radix_of(Stage s) { return s.first * s.second; }
INLINE int span_of(Stage s) { return LENGTH / radix_of(s); }

// An item's points. Those of its butterfly i start at i times the radix.
typedef struct {
  T re[ITEM_POINTS], im[ITEM_POINTS];
} Held;

INLINE Complex held_point(const Held* held, int i) { return complex_of(held->re[i], held->im[i]); }

INLINE void hold(Held* held, int i, Complex z) {
  held->re[i] = z.re;
  held->im[i] = z.im;
}

// One of an item's butterflies: its line within the group, and its first point. If the item has
// too few for it to exist, these are of the group's last one.
typedef struct {
  bool exists;
  uint line, point;
} Share;

INLINE Share share_of(Stage s, int i) {
  const uint span = span_of(s), count = LINES * span;
  const uint own = (uint)get_local_id(0) % ITEMS + i * ITEMS;
  const uint number = own < count ? own : count - 1;
  const Share share = {own < count, s.across ? number % LINES : number / span,
                       s.across ? number / LINES : number % span};
  return share;
}

#define FOR_BUTTERFLIES(i, s) WHOLLY_UNROLLED for (int i = 0; i * ITEMS < LINES * span_of(s); i++)
#define FOR_POINTS(r, s) WHOLLY_UNROLLED for (int r = 0; r < radix_of(s); r++)

constant T radix_roots[] = {RADIX_ROOTS};

INLINE void run_stage(Held* held, Stage s) {
  const int radix = radix_of(s);
  T2 roots[LARGEST_RADIX];
  FOR_POINTS(r, s) {
    roots[r] = (T2)(radix_roots[2 * (s.roots + r)], radix_roots[2 * (s.roots + r) + 1]);
  }
  FOR_BUTTERFLIES(i, s) {
    const Share share = share_of(s, i);
    if (!share.exists) continue;
    Complex x[LARGEST_RADIX], w[LARGEST_RADIX];
    FOR_POINTS(r, s) x[r] = held_point(held, i * radix + r);
    if (s.done > 1) {
      find_roots(w, radix, circle_of(s.done * radix), 0, share.point % s.done, true);
      FOR_POINTS(r, s) x[r] = r == 0 ? x[r] : times(x[r], w[r]);
    }
    double_butterfly(x, s.first, s.second, roots);
    FOR_POINTS(r, s) hold(held, i * radix + r, x[r]);
  }
}

// Puts one part of a stage's results in local memory, for all items to see.
INLINE void publish(local T* room, const T* part, Stage s) {
  const int radix = radix_of(s);
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_BUTTERFLIES(i, s) {
    const Share share = share_of(s, i);
    if (!share.exists) continue;
    const uint block = share.point / s.done * (s.done * radix + s.pad);
    local T* first = room + share.line * s.pitch + block + share.point % s.done;
    FOR_POINTS(r, s) first[r * s.done] = part[i * radix + r];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Turns one part of the results of stage s into that of the next stage's points.
INLINE void exchange(local T* room, T* part, Stage s, Stage next) {
  const uint block = s.done * radix_of(s);
  const int step = span_of(next) + span_of(next) / block * s.pad;
  publish(room, part, s);
  FOR_BUTTERFLIES(i, next) {
    const Share share = share_of(next, i);
    if (!share.exists) continue;
    local const T* first = room + share.line * s.pitch + share.point + share.point / block * s.pad;
    FOR_POINTS(r, next) part[i * radix_of(next) + r] = first[r * step];
  }
}
