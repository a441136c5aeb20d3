// What a serial sort without values does beside sorting tiles. Its rows hold keys until the last
// pass, as the bits of a T, and a merge takes them two vectors at a time.
#pragma once
#include "sort_network.h"

#define STEP (2 * LANES)

INLINE Key key_in(T bits) { return PASTE(as_, Word)(bits); }

// How many values of a sorted row have a key below this one.
INLINE long count_below(global const T* sorted, long length, Key key, bool descending) {
  long low = 0, high = length;
  while (low < high) {
    const long middle = (low + high) / 2;
    const bool below = key_of(sorted[middle], descending) < key;
    low = below ? middle + 1 : low;
    high = below ? high : middle;
  }
  return low;
}

// Gives the zeros and the NaNs of a sorted row their own bits, in the order of the input.
__attribute__((noinline)) void restore_bits(global const T* in, global T* out, long length,
                                            bool descending) {
  enum { STRETCH = 256 };  // that is skipped if it has none of them
#pragma nounroll
  for (int nans = 0; nans < 2; nans++) {
    const Key key = nans ? LAST_KEY : key_of(0, descending);
    long at = count_below(out, length, key, descending);
    const long end = nans ? length : count_below(out, length, key + 1, descending);
    for (long first = 0; at < end && first < length; first += STRETCH) {
      const long last = min(first + STRETCH, length);
      int found = 0;
      for (long i = first; i < last; i++) found |= key_of(in[i], descending) == key;
      for (long i = first; found && i < last && at < end; i++) {
        out[at] = in[i];
        at += key_of(in[i], descending) == key;
      }
    }
  }
}

#if IS_FLOAT(T)
GROUP(1) restore_rows(SORT_PARAMETERS) {
  FOR_EACH(task, tasks) {
    restore_bits(keys + keys_offset + task * length, keys_out + task * length, length, descending);
  }
}
#endif

// The next STEP keys of a run, of which left remain. LAST_WORD stands in for those past its end.
INLINE void load_step(Vector* step, global const T* run, long left) {
  if (left >= STEP) {
    step[0] = VECTOR_AT(global, run);
    step[1] = VECTOR_AT(global, run + LANES);
    return;
  }
  Word words[STEP];
  SCALAR for (int i = 0; i < STEP; i++) words[i] = i < left ? key_in(run[i]) : LAST_WORD;
  step[0] = VECTOR_AT(private, words);
  step[1] = VECTOR_AT(private, words + LANES);
}

INLINE void store_step(const Vector* step, global T* out, long left) {
  if (left >= STEP) {
    VECTOR_AT(global, out) = step[0];
    VECTOR_AT(global, out + LANES) = step[1];
    return;
  }
  Word words[STEP];
  VECTOR_AT(private, words) = step[0];
  VECTOR_AT(private, words + LANES) = step[1];
  SCALAR for (int i = 0; i < left; i++) out[i] = PASTE(as_, T)(words[i]);
}

INLINE void sort_bitonic_step(Vector* step) {
  order_vectors(&step[0], &step[1]);
  UNROLLED for (int bit = LANES / 2; bit > 0; bit /= 2) {
    step[0] = order_lanes(step[0], bit);
    step[1] = order_lanes(step[1], bit);
  }
}

// Writes the first size keys of the merge of keys[a:a_end] and keys[b:b_end]. Each turn merges the
// keys left over with the next of the run that goes on lower, and writes the lower half.
INLINE void merge_keys(global const T* keys, long a, long a_end, long b, long b_end, global T* out,
                       int size) {
  Vector kept[2], next[2];
  load_step(kept, keys + a, a_end - a);
  load_step(next, keys + b, b_end - b);
  a += STEP;
  b += STEP;
  for (int done = 0; done < size; done += STEP) {
    Vector low[2] = {swapped(next[1], LANES - 1), swapped(next[0], LANES - 1)};
    order_vectors(&low[0], &kept[0]);
    order_vectors(&low[1], &kept[1]);
    sort_bitonic_step(low);
    sort_bitonic_step(kept);
    store_step(low, out + done, size - done);

    const long from_a = b >= b_end || (a < a_end && key_in(keys[a]) <= key_in(keys[b]));
    const long at = b + from_a * (a - b), end = b_end + from_a * (a_end - b_end);
    load_step(next, keys + at, end - at);
    a += from_a * STEP;
    b += (1 - from_a) * STEP;
  }
}

// Merges pairs of sorted runs. A task makes one piece of a row, and no piece crosses two pairs.
GROUP(1) merge_runs(SORT_PARAMETERS, long run, int piece) {
  FOR_EACH(task, tasks) {
    const long pieces = (length + piece - 1) / piece, start = task % pieces * piece;
    const Row row = ROW(task / pieces);
    const long left = start & -(2 * run), right = min(left + run, length);
    const long end = min(right + run, length);

    // The piece starts at a in the left run, and at mirror - a in the right one.
    const long mirror = start + right;
    long a = max(left, mirror - end), high = min(start, right);
    while (a < high) {
      const long middle = (a + high) / 2;
      const bool taken = key_in(row.keys[middle]) <= key_in(row.keys[mirror - 1 - middle]);
      a = taken ? middle + 1 : a;
      high = taken ? high : middle;
    }
    const int size = min(length - start, (long)piece);
    merge_keys(row.keys, a, right, mirror - a, end, row.keys_out + start, size);
    if (2 * run < length) continue;
    global T* out = row.keys_out + start;
    WIDE for (int i = 0; i < size; i++) out[i] = value_of(key_in(out[i]), descending);
  }
}
