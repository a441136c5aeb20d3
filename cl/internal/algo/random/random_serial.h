// The kernel of random.cl for CPUs. A work-item takes RUN elements, in batches. Each step is taken
// for a whole batch at a time, so that it becomes vector code.
#pragma once
#include "loops.h"
#include "philox.h"
#include "vector_math.h"

// A batch has up to BATCH elements, which divides RUN. It is made in whole rounds of 16 blocks.
#define BATCH (2 * MATH_LANES)
#define ROUND (16 * PER_BLOCK)

#if NORMAL
// These follow the table in the engine's vector_math.go.
#if POCL_MATH
#include "pocl/math.h"
VECTOR_FUNCTION(take_logs, log, own_log, 1, T, T, 0x1p124f, 0)
#elif INTEL_MATH
VECTOR_FUNCTION(take_logs, log, log, 1, T, T, INFINITY, 0)
#else
SCALAR_FUNCTION(take_logs, log, T)
#endif

#if POCL_MATH || INTEL_MATH
VECTOR_FUNCTION(take_cosines, cospi, cospi, 1, T, T, INFINITY, 0)
VECTOR_FUNCTION(take_sines, sinpi, sinpi, 1, T, T, INFINITY, 0)
#else
SCALAR_FUNCTION(take_cosines, cospi, T)
SCALAR_FUNCTION(take_sines, sinpi, T)
#endif

// Turns pairs of uniform numbers into normal ones.
INLINE void make_normal(T* batch, int pairs) {
  T logs[BATCH / 2] ALIGNED, xs[BATCH / 2] ALIGNED, ys[BATCH / 2] ALIGNED;
  VECTOR_LOOP for (long i = 0; i < pairs; i++) {
    logs[i] = 1 - batch[2 * i];
    xs[i] = ys[i] = 2 * batch[2 * i + 1];
  }
  take_logs(logs, logs, pairs);
  take_cosines(xs, xs, pairs);
  take_sines(ys, ys, pairs);
  VECTOR_LOOP for (long i = 0; i < pairs; i++) {
    const T radius = sqrt(-2 * logs[i]);
    batch[2 * i] = radius * xs[i];
    batch[2 * i + 1] = radius * ys[i];
  }
}
#endif

OUT_OF_LINE void generate_batch(global T* out, int count, ulong first, ulong stream, ulong key) {
  const int made = (count + ROUND - 1) & -ROUND;
  T batch[BATCH] ALIGNED;
  VECTOR_LOOP for (long i = 0; i < made / PER_BLOCK; i++) {
    const Block block = philox(first + i, stream, key);
#pragma unroll
    for (int j = 0; j < PER_BLOCK; j++) batch[i * PER_BLOCK + j] = uniform(block, j);
  }
#if NORMAL
  make_normal(batch, made / 2);
#endif
  VECTOR_LOOP for (long i = 0; i < count; i++) out[i] = batch[i];
}

GROUP(ITEMS) generate(long n, global T* out, ulong key, ulong stream) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const long end = min((task + 1) * RUN, n);
    PLAIN_LOOP for (long start = task * RUN; start < end; start += BATCH) {
      generate_batch(out + start, min(end - start, (long)BATCH), start / PER_BLOCK, stream, key);
    }
  }
}
