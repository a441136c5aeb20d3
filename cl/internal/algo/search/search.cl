// A binary search for each of n values. A work-item takes RUN of them.
#include "key.h"
#include "walk.h"

GROUP(ITEMS)
search(long n, WALK_PARAMETERS, global int* out, global const T* values, global const T* sorted,
       long offset, long stride, int length, int right) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const Walk walk = WALK;
    for (long i = task * RUN; i < min((task + 1) * RUN, n); i++) {
      const Key wanted = key_of(values[seek(&walk, walk.start, 0, rank, i).of[0]], false);
      int low = 0, high = length;
      while (low < high) {
        const int middle = low + (high - low) / 2;
        const Key key = key_of(sorted[offset + middle * stride], false);
        const bool before = key < wanted || (right && key == wanted);
        low = before ? middle + 1 : low;
        high = before ? high : middle;
      }
      out[i] = low;
    }
  }
}
