// Moves elements of type E by indices of type T. A work-item takes RUN consecutive elements.
#include "common.h"

// The first work-item with a bad index records it for the host.
void report_fault(global long* faults, long index, long rows) {
  if (atomic_cmpxchg((global int*)faults, 0, 1) != 0) return;
  faults[1] = index;
  faults[2] = rows;
}

// listed has n elements: for each index, one row of the table, which is rows × width.
#define PARAMETERS                                                                  \
  long n, global E *table, long table_offset, global E *listed, long listed_offset, \
      global const T *indices, long indices_offset, long rows, long width, global long *faults

void move(long task, long n, global E* table, global E* listed, global const T* indices, long rows,
          long width, global long* faults, bool to_table) {
  const long start = task * RUN;
  long entry = start / width, column = start % width;
  for (long i = start; i < min(start + RUN, n); i++) {
    const long row = indices[entry];
    if (row < 0 || row >= rows) {
      report_fault(faults, row, rows);
      if (!to_table) listed[i] = 0;
    } else if (to_table) {
      table[row * width + column] = listed[i];
    } else {
      listed[i] = table[row * width + column];
    }
    if (++column == width) {
      column = 0;
      entry++;
    }
  }
}

GROUP(ITEMS) gather(PARAMETERS) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    move(task, n, table + table_offset, listed + listed_offset, indices + indices_offset, rows,
         width, faults, false);
  }
}

GROUP(ITEMS) scatter(PARAMETERS) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    move(task, n, table + table_offset, listed + listed_offset, indices + indices_offset, rows,
         width, faults, true);
  }
}

// counts is the running count of kept elements, so an element is kept where it rises.
GROUP(ITEMS)
compact(long n, global E* out, global const E* in, long offset, global const T* counts) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const long start = task * RUN;
    T before = start > 0 ? counts[start - 1] : 0;
    for (long i = start; i < min(start + RUN, n); i++) {
      if (counts[i] != before) out[before++] = in[offset + i];
    }
  }
}
