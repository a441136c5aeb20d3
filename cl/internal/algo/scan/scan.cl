// Totals or scans the chunks of rows. A scan starts from the chunk's entry in starts, or from the
// identity if there are none. No group waits for another, so this runs on any device.
#include "op.h"

#define PARAMETERS                                                              \
  long tasks, global T *restrict out, global const T *restrict in, long offset, \
      global const T *starts, long length, long chunk, long chunks, int exclusive

// A task's elements, counted from the start of the matrix.
typedef struct {
  long first;
  int count;
} Span;

INLINE Span span_of(long task, long length, long chunk, long chunks) {
  const long row = quotient(task, chunks), start = (task - row * chunks) * chunk;
  const Span span = {row * length + start, min(chunk, length - start)};
  return span;
}

// A work-item that scans alone takes blocks of this many elements. Within a block the running
// result starts anew, so it stays small, and a float sum loses little.
#define BLOCK 16

// A work-item takes one chunk.
GROUP(ITEMS) scan_runs(PARAMETERS) {
  FOR_EACH(task, tasks) {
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

#if SERIAL
// Only the last chunk of a row can be short, and no scan starts from its total.
GROUP(1) total_runs(PARAMETERS) {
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
#else
// Brings a chunk into values, and leaves in totals the running result through each item's own
// PER_ITEM consecutive elements, by doubling steps.
INLINE void load_and_total(local T* values, local T* totals, global const T* in, int count) {
  const int item = get_local_id(0);
  for (int i = item; i < ITEMS * PER_ITEM; i += ITEMS) values[i] = i < count ? in[i] : identity();
  barrier(CLK_LOCAL_MEM_FENCE);

  T total = values[item * PER_ITEM];
  for (int i = 1; i < PER_ITEM; i++) total = combine(total, values[item * PER_ITEM + i]);
  totals[item] = total;
  for (int distance = 1; distance < ITEMS; distance *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= distance) total = combine(totals[item - distance], total);
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[item] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// A group takes one chunk, here and below.
GROUP(ITEMS) total_groups(PARAMETERS) {
  local T values[ITEMS * PER_ITEM], totals[ITEMS];
  const Span span = span_of(get_group_id(0), length, chunk, chunks);
  load_and_total(values, totals, in + offset + span.first, span.count);
  if (get_local_id(0) == 0) out[get_group_id(0)] = totals[ITEMS - 1];
}

GROUP(ITEMS) scan_groups(PARAMETERS) {
  local T values[ITEMS * PER_ITEM], totals[ITEMS];
  const int item = get_local_id(0);
  const Span span = span_of(get_group_id(0), length, chunk, chunks);
  load_and_total(values, totals, in + offset + span.first, span.count);

  local T* own = values + item * PER_ITEM;
  const T start = starts != 0 ? starts[get_group_id(0)] : identity();
  T within = item > 0 ? totals[item - 1] : identity();
  for (int i = 0; i < PER_ITEM; i++) {
    const T next = combine(within, own[i]);
    own[i] = combine(start, exclusive ? within : next);
    within = next;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = item; i < span.count; i += ITEMS) out[span.first + i] = values[i];
}
#endif
