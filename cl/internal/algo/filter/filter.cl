// Moves the kept elements of type U to the front, or writes their positions if there is no input.
// counts is the running count of kept elements, so an element is kept where it rises. A work-item
// takes RUN consecutive elements.
#include "common.h"

GROUP(ITEMS)
compact(long n, global U* out, global const U* in, long offset, global const T* counts) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const long start = task * RUN;
    T before = start > 0 ? counts[start - 1] : 0;
    for (long i = start; i < min(start + RUN, n); i++) {
      if (counts[i] != before) out[before++] = in != 0 ? in[offset + i] : (U)i;
    }
  }
}
