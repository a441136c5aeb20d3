// Totals or scans the chunks of rows, for CPUs. A scan starts from the chunk's entry in starts, or
// from the identity if there are none.
#include "columns.h"

#define PARAMETERS                                                              \
  long tasks, global T *restrict out, global const T *restrict in, long offset, \
      global const T *starts, long length, long chunk, long chunks, long batch, int exclusive

// A task's elements, counted from the start of the matrix.
typedef struct {
  long first;
  int count;
} Span;

INLINE Span span_of(long task, long length, long chunk, long chunks) {
  const long row = chunks == 1 ? task : quotient(task, chunks),
             start = (task - row * chunks) * chunk;
  const Span span = {row * length + start, min(chunk, length - start)};
  return span;
}

// A work-item scans blocks of this many elements. Within a block the running
// result starts anew, so it stays small, and a float sum loses little.
#define BLOCK 16

// A work-item takes a batch of chunks, which is several only if they are short rows.
GROUP(1) scan_rows(PARAMETERS) {
  FOR_EACH(number, (tasks + batch - 1) / max(batch, 1L)) {
    for (long task = number * batch; task < min((number + 1) * batch, tasks); task++) {
      const Span span = span_of(task, length, chunk, chunks);
      const long end = span.first + span.count;
      T total = starts != 0 ? starts[task] : identity(), error = 0;
      for (long block = span.first; block < end; block += BLOCK) {
        const T before = settled(total, error);
        T within = identity();
        for (long i = block; i < min(block + BLOCK, end); i++) {
          const T next = combine(within, in[offset + i]);
          out[i] = combine(before, exclusive ? within : next);
          within = next;
        }
        accumulate(&total, &error, within);
      }
    }
  }
}

// Only the last chunk of a row can be short, and no scan starts from its total.
GROUP(1) total_rows(PARAMETERS) {
  enum { LANES = COMMUTATIVE ? 32 : 1 };
  FOR_EACH(task, tasks) {
    const Span span = span_of(task, length, chunk, chunks);
    T totals[LANES], errors[LANES];
    for (int lane = 0; lane < LANES; lane++) {
      totals[lane] = identity();
      errors[lane] = 0;
    }
    for (int i = 0; i + LANES <= span.count; i += LANES) {
#pragma nounroll
      for (int lane = 0; lane < LANES; lane++) {
        accumulate(totals + lane, errors + lane, in[offset + span.first + i + lane]);
      }
    }
    T total = identity(), error = 0;
    for (int lane = 0; lane < LANES; lane++) {
      accumulate(&total, &error, settled(totals[lane], errors[lane]));
    }
    out[task] = settled(total, error);
  }
}
