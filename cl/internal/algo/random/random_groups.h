// The kernel of random.cl for GPUs. A work-item takes QUADS quads, a group's width apart. A quad is
// one block or two.
#pragma once
#include "philox.h"

typedef union {
  VECTOR(T, 4) whole;
  T each[RUN];
} Quad;

#if NORMAL
INLINE void make_normal(T* pair) {
  const T radius = sqrt(-2 * log(1 - pair[0]));
  const T half_turns = 2 * pair[1];
  pair[0] = radius * cospi(half_turns);
  pair[1] = radius * sinpi(half_turns);
}
#endif

INLINE Quad quad_at(ulong number, ulong stream, ulong key) {
  Quad quad;
#pragma unroll
  for (int first = 0; first < RUN; first += PER_BLOCK) {
    const Block block = philox(number * (RUN / PER_BLOCK) + first / PER_BLOCK, stream, key);
#pragma unroll
    for (int i = 0; i < PER_BLOCK; i++) quad.each[first + i] = uniform(block, i);
  }
#if NORMAL
  UNROLLED for (int i = 0; i < RUN; i += 2) make_normal(quad.each + i);
#endif
  return quad;
}

GROUP(ITEMS) generate(long n, global T* out, ulong key, ulong stream) {
#pragma nounroll
  for (int turn = 0; turn < QUADS; turn++) {
    const long task = ((long)get_group_id(0) * QUADS + turn) * ITEMS + get_local_id(0);
    const Quad quad = quad_at(task, stream, key);
    const long start = task * RUN;
    if (start + RUN <= n) {
      *(global VECTOR(T, 4)*)(out + start) = quad.whole;
      continue;
    }
    UNROLLED for (int i = 0; i < RUN - 1; i++) {
      if (start + i < n) out[start + i] = quad.each[i];
    }
  }
}
