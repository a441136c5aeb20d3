// One pass of arg-min, or with LARGEST of arg-max, laid out like reduce.cl. Each chunk becomes its
// best value and that value's index. The first pass has no indices to read.
#include "arithmetic.h"

#define PARAMETERS                                                                    \
  long tasks, global T *best, global int *where, global const T *values, long offset, \
      global const int *indices, long length, long inner, long chunk, long chunks

typedef struct {
  T value;
  int index;  // -1 for none
} Candidate;

// NaN beats every number, and the lower index wins among equals.
Candidate better(Candidate a, Candidate b) {
  if (a.index < 0 || b.index < 0) return a.index < 0 ? b : a;
  if (is_nan(a.value) != is_nan(b.value)) return is_nan(a.value) ? a : b;
  if (a.value == b.value || is_nan(a.value)) return a.index < b.index ? a : b;
  return (a.value > b.value) == LARGEST ? a : b;
}

// The best of every step-th element of a task's chunk, from first on.
Candidate search(long task, int first, int step, global const T* values, global const int* indices,
                 long length, long inner, long chunk, long chunks) {
  const long matrix = task / inner / chunks, start = task / inner % chunks * chunk;
  const long base = matrix * length * inner + task % inner;
  Candidate found = {0, -1};
  for (long i = start + first; i < min(start + chunk, length); i += step) {
    const long at = base + i * inner;
    found = better(found, (Candidate){values[at], indices != 0 ? indices[at] : (int)i});
  }
  return found;
}

GROUP(ITEMS) best_of_runs(PARAMETERS) {
  FOR_EACH(task, tasks) {
    const Candidate found =
        search(task, 0, 1, values + offset, indices, length, inner, chunk, chunks);
    best[task] = found.value;
    where[task] = found.index;
  }
}

#if !SERIAL
GROUP(ITEMS) best_of_groups(PARAMETERS) {
  local Candidate all[ITEMS];
  const int item = get_local_id(0);
  const long task = get_group_id(0);
  Candidate found =
      search(task, item, ITEMS, values + offset, indices, length, inner, chunk, chunks);
  all[item] = found;
  for (int width = ITEMS / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width) all[item] = found = better(found, all[item + width]);
  }
  if (item == 0) {
    best[task] = found.value;
    where[task] = found.index;
  }
}
#endif
