// Totals or scans rows on a GPU, a tile at a time. No group waits for another.
//
// A group takes one chunk: as many whole rows as fit a tile, or some tiles of one row. It brings a
// tile into local memory, where each item takes PER_ITEM consecutive elements. That number is odd,
// so that neighbouring items reach different banks.
#include "columns.h"

#define TILE (ITEMS * PER_ITEM)

#define PARAMETERS                                                          \
  long n, global T *restrict out, global const T *restrict in, long offset, \
      global const T *totals, long length, long chunk, int chunks, int exclusive

typedef struct {
  T values[TILE];
  T through[2][ITEMS];  // for each item, the result of its last element; the steps use them in turn
} Shared;

// A group's elements, counted from the start of the matrix.
typedef struct {
  long first, end;
  int number;  // of the chunk in its row
} Span;

INLINE Span span_of_group(long n, long length, long chunk, int chunks) {
  const uint group = get_group_id(0), row = group / chunks, number = group - row * chunks;
  const long first = chunks == 1 ? group * chunk : row * length + number * chunk;
  const Span span = {first, min(first + chunk, chunks == 1 ? n : (row + 1) * length), number};
  return span;
}

// Loads a tile, in which a row starts every so many elements. Returns the array of Shared.through
// that holds the results.
INLINE local T* load_tile(local Shared* shared, global const T* in, int count, uint row_length) {
  const int item = get_local_id(0);
  T loaded[PER_ITEM];
  UNROLLED for (int i = 0; i < PER_ITEM; i++) {
    loaded[i] = item + i * ITEMS < count ? in[item + i * ITEMS] : identity();
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the last tile has been read
  UNROLLED for (int i = 0; i < PER_ITEM; i++) shared->values[item + i * ITEMS] = loaded[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint last = (item + 1) * PER_ITEM - 1;
  const int row_start = last - last % row_length;
  T total = identity();
  UNROLLED for (int i = 0; i < PER_ITEM; i++) {
    if (item * PER_ITEM + i >= row_start)
      total = combine(total, shared->values[item * PER_ITEM + i]);
  }

  const int reach = item - row_start / PER_ITEM,
            farthest = min((int)row_length / PER_ITEM + 1, ITEMS - 1);
  int side = 0;
  shared->through[side][item] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma nounroll
  for (int distance = 1; distance <= farthest; distance *= 2) {
    if (distance <= reach) total = combine(shared->through[side][item - distance], total);
    side ^= 1;
    shared->through[side][item] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return shared->through[side];
}

// Turns a loaded tile into its results, and writes them. start is all that came before it.
INLINE void store_tile(local Shared* shared, local const T* through, global T* out, int count,
                       uint row_length, T start, bool exclusive) {
  const int item = get_local_id(0);
  uint column = item * PER_ITEM % row_length;
  T before = column > 0 ? combine(start, through[item - 1]) : start, within = identity();
  UNROLLED for (int i = 0; i < PER_ITEM; i++) {
    local T* value = shared->values + item * PER_ITEM + i;
    const T next = combine(within, *value);
    *value = combine(before, exclusive ? within : next);
    within = next;
    if (++column == row_length) {
      column = 0;
      before = within = identity();
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int i = 0; i < PER_ITEM; i++) {
    if (item + i * ITEMS < count) out[item + i * ITEMS] = shared->values[item + i * ITEMS];
  }
}

GROUP(ITEMS) total_rows(PARAMETERS) {
  local Shared shared;
  const Span span = span_of_group(n, length, chunk, chunks);
  T total = identity(), error = 0;
  for (long first = span.first; first < span.end; first += TILE) {
    const int count = min(span.end - first, (long)TILE);
    accumulate(&total, &error, load_tile(&shared, in + offset + first, count, TILE)[ITEMS - 1]);
  }
  if (get_local_id(0) == 0) out[get_group_id(0)] = settled(total, error);
}

// The totals of the chunks before this one come first, as one more tile that is not stored.
GROUP(ITEMS) scan_rows(PARAMETERS) {
  local Shared shared;
  const Span span = span_of_group(n, length, chunk, chunks);
  const uint row_length = min(length, (long)TILE);
  T total = identity(), error = 0;
  if (span.number > 0) {
    total =
        load_tile(&shared, totals + get_group_id(0) - span.number, span.number, TILE)[ITEMS - 1];
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // without one here, PoCL 6 loses the total from that branch
  for (long first = span.first; first < span.end; first += TILE) {
    const int count = min(span.end - first, (long)TILE);
    local const T* through = load_tile(&shared, in + offset + first, count, row_length);
    const T start = settled(total, error);
    accumulate(&total, &error, through[ITEMS - 1]);
    store_tile(&shared, through, out + first, count, row_length, start, exclusive);
  }
}
