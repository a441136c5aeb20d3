// Bitonic sorting networks in a CPU's vector registers. They sort words, which are unsigned
// integers. Comparing two whole vectors is cheap and comparing lanes is not, so each lane is first
// sorted by itself, down the vectors, and only the last few merges cross lanes.
#pragma once
#include "sort.h"

// A word is a key, and for a stable sort of values also its column.
#if HAS_VALUES || WIDTH(T) == 64
#define Word ulong
#define LANES 8
#define LANE_NUMBERS (Vector)(0, 1, 2, 3, 4, 5, 6, 7)
#else
#define Word uint
#define LANES 16
#define LANE_NUMBERS (Vector)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#endif
#define Vector VECTOR(Word, LANES)
#define LAST_WORD (~(Word)0)

// The vector at any address. PoCL's vload and vstore would take it in pieces.
typedef Vector __attribute__((aligned(sizeof(Word)))) Unaligned;
#define VECTOR_AT(space, address) (*(space Unaligned*)(address))

// How many vectors a network holds in registers. It takes three steps on them at a time.
#define HELD 8
#define FOR_HELD(i) UNROLLED for (int i = 0; i < HELD; i++)

// For a loop that the compiler should leave as it is, since more code would gain nothing.
#define SCALAR _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")

// For a loop that deserves the widest vectors, which compilers avoid unless asked.
#define WIDE _Pragma("clang loop vectorize_width(16) interleave(disable)")

// Transposes a square of LANES lines, whose starts are a pitch apart. It writes them in order.
__attribute__((noinline)) void transpose(global const Word* in, long in_pitch, global Word* out,
                                         long out_pitch) {
  Vector lines[LANES];
  UNROLLED for (int i = 0; i < LANES; i++) lines[i] = VECTOR_AT(global, in + i * in_pitch);
  SCALAR for (int round = 1; round < LANES; round *= 2) {
    Vector next[LANES];
    UNROLLED for (int i = 0; i < LANES / 2; i++) {
      next[i] = (Vector)(lines[2 * i].even, lines[2 * i + 1].even);
      next[LANES / 2 + i] = (Vector)(lines[2 * i].odd, lines[2 * i + 1].odd);
    }
    UNROLLED for (int i = 0; i < LANES; i++) lines[i] = next[i];
  }
  UNROLLED for (int i = 0; i < LANES; i++) VECTOR_AT(global, out + i * out_pitch) = lines[i];
}

// The vector in which lane i has what lane i ^ mask had.
INLINE Vector swapped(Vector v, int mask) {
#if LANES == 8
  if (mask & 1) v = v.s10325476;
  if (mask & 2) v = v.s23016745;
#else
  if (mask & 1) v = v.s1032547698badcfe;
  if (mask & 2) v = v.s23016745ab89efcd;
  if (mask & 4) v = v.s45670123cdef89ab;
#endif
  if (mask & LANES / 2) v = (Vector)(v.hi, v.lo);
  return v;
}

INLINE void order_vectors(Vector* low, Vector* high) {
  const Vector a = *low, b = *high;
  *low = a < b ? a : b;
  *high = a < b ? b : a;
}

// Orders each pair of lanes whose numbers differ in one bit.
INLINE Vector order_lanes(Vector v, int bit) {
  Vector other = swapped(v, bit);
  order_vectors(&v, &other);
  return (LANE_NUMBERS & (Word)bit) == 0 ? v : other;
}

// Orders each pair of held vectors whose numbers differ in the bits of mask.
INLINE void order_held(Vector* held, int mask) {
  FOR_HELD(i) if (i < (i ^ mask)) order_vectors(&held[i], &held[i ^ mask]);
}

// Sorts each lane of HELD vectors.
INLINE void sort_held(global Vector* vectors) {
  Vector held[HELD];
  FOR_HELD(i) held[i] = vectors[i];
  order_held(held, 1);
  order_held(held, 3);
  order_held(held, 1);
  order_held(held, 7);
  order_held(held, 2);
  order_held(held, 1);
  FOR_HELD(i) vectors[i] = held[i];
}

// Sorts each lane of every size vectors, up to end. If mirrored, their two halves are sorted, and
// otherwise they are bitonic. The last pass may repeat a step of the one before, which does no
// harm.
INLINE void merge_down(global Vector* vectors, int end, int size, bool mirrored) {
  // Counting in bytes spares the loop most of its address arithmetic.
  const long unit = sizeof(Vector);
  global char* base = (global char*)vectors;
  for (long gap = size / HELD * unit;; gap = max(gap / HELD, unit)) {
    // The offsets of the held vectors differ in bits that are clear in the first. Flipping some
    // bits of an offset gives that of the vector that it meets first.
    const long bits = (HELD - 1) * gap, flip = mirrored ? HELD * gap - unit : HELD / 2 * gap;
    const long step = mirrored ? -gap : gap, back = mirrored ? (HELD / 2 - 1) * gap : 0;
    SCALAR for (long first = 0; first < end * unit; first = ((first | bits) + unit) & ~bits) {
      global char *low = base + first, *partner = base + (first ^ flip), *high = partner - back;
      Vector held[HELD];
      UNROLLED for (int i = 0; i < HELD / 2; i++) {
        held[i] = *(global Vector*)(low + i * gap);
        held[HELD / 2 + i] = *(global Vector*)(partner + i * step);
      }
      order_held(held, 4);
      order_held(held, 2);
      order_held(held, 1);
      UNROLLED for (int i = 0; i < HELD / 2; i++) {
        *(global Vector*)(low + i * gap) = held[i];
        *(global Vector*)(high + i * gap) = held[HELD / 2 + i];
      }
    }
    if (gap == unit) return;
    mirrored = false;
  }
}

// The steps of a merge that cross lanes. It merges pairs of runs, each of which fills this many
// lanes, and leaves each lane bitonic.
INLINE void merge_across(global Vector* vectors, int count, int lanes) {
  for (int i = 0; i < count / 2; i++) {
    Vector low = vectors[i], high = swapped(vectors[count - 1 - i], 2 * lanes - 1);
    order_vectors(&low, &high);
    Vector front = (LANE_NUMBERS & (Word)lanes) == 0 ? low : high;
    Vector back = swapped((LANE_NUMBERS & (Word)lanes) == 0 ? high : low, 2 * lanes - 1);
    UNROLLED for (int bit = LANES / 4; bit > 0; bit /= 2) {
      if (bit >= lanes) continue;
      front = order_lanes(front, bit);
      back = order_lanes(back, bit);
    }
    vectors[i] = front;
    vectors[count - 1 - i] = back;
  }
}

// Sorts count vectors, a power of two, of which those from used on hold LAST_WORD. If whole is set,
// the order runs down lane 0, then down lane 1, and so on. If not, each lane is sorted by itself.
INLINE void sort_vectors(global Vector* vectors, int count, int used, bool whole) {
  for (int first = 0; first < used; first += HELD) sort_held(vectors + first);
  for (int size = 2 * HELD; size <= (whole ? count * LANES : count); size *= 2) {
    if (size > count) merge_across(vectors, count, size / count / 2);
    const int end = size > count ? count : (used + size / 2 - 1) & -size;
    merge_down(vectors, end, min(size, count), size <= count);
  }
}
