// Marks the elements of a sorted vector that start a run. A work-item takes RUN of them.
#include "convert.h"

// Only NaN follows NaN.
INLINE uchar starts_run(T before, T x) { return (before != x) & (before == before); }

GROUP(ITEMS) mark_starts(long n, global uchar* restrict marks, global const T* restrict sorted) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const long start = task * RUN, end = min(start + RUN, n);
    const uchar first = start == 0 || starts_run(sorted[start - 1], sorted[start]);
#if !SERIAL
    if (end == start + 4) {
      const QUAD(T) x = READ4(T, sorted, start);
      *(global uchar4*)(marks + start) =
          (uchar4)(first, starts_run(x.s0, x.s1), starts_run(x.s1, x.s2), starts_run(x.s2, x.s3));
      continue;
    }
#endif
    marks[start] = first;
    for (long i = start + 1; i < end; i++) marks[i] = starts_run(sorted[i - 1], sorted[i]);
  }
}
