// Scans chunks of rows, each from its entry in starts, or from the identity if there are none.
// No group waits for another, so this runs on any device.
#include "op.h"

#define PARAMETERS                                                              \
  long tasks, global T *restrict out, global const T *restrict in, long offset, \
      global const T *starts, long length, long chunk, long chunks, int exclusive

// A work-item takes one chunk.
GROUP(ITEMS) scan_runs(PARAMETERS) {
  FOR_EACH(task, tasks) {
    const long row = task / chunks * length, start = task % chunks * chunk;
    const long end = row + min(start + chunk, length);
    T running = starts != 0 ? starts[task] : identity();
    for (long i = row + start; i < end; i++) {
      const T next = combine(running, in[offset + i]);
      out[i] = exclusive ? running : next;
      running = next;
    }
  }
}

#if !SERIAL
#define EACH 8  // consecutive elements for a work-item; a chunk is ITEMS times that

// A group takes one chunk into local memory. Its items total their own elements, scan the totals
// by doubling steps, and then scan their own elements.
GROUP(ITEMS) scan_groups(PARAMETERS) {
  local T values[ITEMS * EACH], totals[ITEMS];
  const int item = get_local_id(0);
  const long task = get_group_id(0), start = task % chunks * chunk;
  const long first = task / chunks * length + start;
  const int count = min(chunk, length - start);
  for (int i = item; i < ITEMS * EACH; i += ITEMS) {
    values[i] = i < count ? in[offset + first + i] : identity();
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  local T* own = values + item * EACH;
  T total = own[0];
  for (int i = 1; i < EACH; i++) total = combine(total, own[i]);
  totals[item] = total;
  for (int distance = 1; distance < ITEMS; distance *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= distance) total = combine(totals[item - distance], total);
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[item] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  T running = starts != 0 ? starts[task] : identity();
  if (item > 0) running = combine(running, totals[item - 1]);
  for (int i = 0; i < EACH; i++) {
    const T next = combine(running, own[i]);
    own[i] = exclusive ? running : next;
    running = next;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = item; i < count; i += ITEMS) out[first + i] = values[i];
}
#endif
