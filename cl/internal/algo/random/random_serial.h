// The kernel of random.cl for CPUs. A work-item takes RUN elements.
#pragma once
#include "philox.h"

static inline T element(Block block, int i) {
#if NORMAL
  const T radius = sqrt(-2 * log(1 - uniform(block, i & ~1))), turn = 2 * uniform(block, i | 1);
  return radius * (i % 2 == 0 ? cospi(turn) : sinpi(turn));
#else
  return uniform(block, i);
#endif
}

static inline void store_block(global T* out, Block block) {
#pragma unroll
  for (int i = 0; i < PER_BLOCK; i++) out[i] = element(block, i);
}

GROUP(ITEMS) generate(long n, global T* out, ulong key, ulong stream) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const long start = task * RUN;
    const int count = min((long)RUN, n - start), blocks = count / PER_BLOCK;
    const ulong first = task * (RUN / PER_BLOCK);
    for (long i = 0; i < blocks; i++) {
      store_block(out + start + i * PER_BLOCK, philox(first + i, stream, key));
    }
    for (int i = blocks * PER_BLOCK; i < count; i++) {
      out[start + i] = element(philox(first + blocks, stream, key), i % PER_BLOCK);
    }
  }
}
