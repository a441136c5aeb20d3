// A radix pass for devices whose work-items each loop over a long run. A work-item takes one chunk
// of a row, and starts is rows × chunks × RADIX.
#include "sort.h"

INLINE void count_digits(const Row* row, long start, long end, int place, uint* counts) {
  for (int digit = 0; digit < RADIX; digit++) counts[digit] = 0;
  for (long i = start; i < end; i++) counts[digit_of(row, row->keys[i], place)]++;
}

GROUP(1) count_chunks(SORT_PARAMETERS, int place, long chunk, long chunks, global ulong* starts) {
  FOR_EACH(task, tasks) {
    const Row row = ROW(task / chunks);
    const long start = task % chunks * chunk;
    uint counts[RADIX];
    count_digits(&row, start, min(start + chunk, length), place, counts);
    for (int digit = 0; digit < RADIX; digit++) starts[task * RADIX + digit] = counts[digit];
  }
}

// Replaces each count with the column where the first key of that chunk and digit goes.
GROUP(1) counts_to_starts(long rows, global ulong* starts, long chunks) {
  FOR_EACH(row, rows) {
    ulong total = 0;
    for (int digit = 0; digit < RADIX; digit++) {
      for (long task = row * chunks; task < (row + 1) * chunks; task++) {
        const ulong count = starts[task * RADIX + digit];
        starts[task * RADIX + digit] = total;
        total += count;
      }
    }
  }
}

// A chunk that is a whole row counts its own digits.
GROUP(1)
move_chunks(SORT_PARAMETERS, int place, long chunk, long chunks, global const ulong* starts) {
  FOR_EACH(task, tasks) {
    const Row row = ROW(task / chunks);
    const long start = task % chunks * chunk, end = min(start + chunk, length);
    ulong next[RADIX];
    if (chunks == 1) {
      uint counts[RADIX], total = 0;
      count_digits(&row, start, end, place, counts);
      for (int digit = 0; digit < RADIX; total += counts[digit++]) next[digit] = total;
    } else {
      for (int digit = 0; digit < RADIX; digit++) next[digit] = starts[task * RADIX + digit];
    }
    for (long i = start; i < end; i++) {
      move_element(&row, i, next[digit_of(&row, row.keys[i], place)]++);
    }
  }
}
