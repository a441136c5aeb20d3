// How a GPU's group combines the segments of a chunk. It has a lane of items for each column of its
// band, and each item of a lane takes some batches of consecutive rows. A scan along the lane then
// joins the segments that reach from item to item.
#pragma once
#include "grouping.h"
#include "quad.h"

// Where one column's values come from and go to.
typedef struct {
  global const T* in;
  global const int* order;
  global T *out, *ends;
  global int* end_keys;  // null unless this item writes them
  long in_step, out_step, ends_step;
  int first_key, last_key;  // of the chunk
  bool replaces;
} Column;

INLINE void put_end(const Column* c, int end, int key, T value) {
  c->ends[end * c->ends_step] = value;
  if (c->end_keys != 0) c->end_keys[end] = key;
}

INLINE void put_out(const Column* c, const Grouping* g, int key, T value) {
  if (key < 0 || key >= g->segments) return;
  global T* element = c->out + key * c->out_step;
  *element = c->replaces ? value : combine(*element, value);
}

// Ends a segment that may be the chunk's first or last.
INLINE void put(const Column* c, const Grouping* g, int key, T value) {
  if (c->ends == 0 || (key != c->first_key && key != c->last_key)) {
    put_out(c, g, key, value);
    return;
  }
  put_end(c, key != c->first_key, key, value);
  if (c->first_key == c->last_key) put_end(c, 1, key, identity());
}

// Loads count rows. The last of them also fills the rest of the batch.
INLINE void load_batch(T* x, const Column* c, long start, int count) {
  global const T* in = c->in + start * c->in_step;
  if (c->order != 0) {
    UNROLLED for (int i = 0; i < BATCH; i++) x[i] =
        c->in[(c->order + start)[min(i, count - 1)] * c->in_step];
  } else if (count == BATCH && c->in_step == 1 && (size_t)in % sizeof(QUAD(T)) == 0) {
    UNROLLED for (int i = 0; i < BATCH; i += 4) READ_VECTOR(T, x + i, in, i)
  } else {
    UNROLLED for (int i = 0; i < BATCH; i++) {
      if (i > 0 && i < count) in += c->in_step;
      x[i] = *in;
    }
  }
}

// Combines the rows of a batch from first up to end, in a tree.
INLINE T combine_rows(const T* x, int first, int end) {
  const uint chosen = (1u << end) - (1u << first);
  T values[BATCH];
  UNROLLED for (int i = 0; i < BATCH; i++) values[i] = chosen >> i & 1 ? x[i] : identity();
  UNROLLED for (int reach = 1; reach < BATCH; reach *= 2) {
    UNROLLED for (int i = 0; i < BATCH; i += 2 * reach) values[i] =
        combine(values[i], values[i + reach]);
  }
  return values[0];
}

// The first and the last segment among an item's rows. If they are one, the tail has its value.
typedef struct {
  int first_key, last_key;
  T head, tail;
} Own;

INLINE Own take_own_rows(const Column* c, const Grouping* g, long start, int count) {
  Own own = {-1, -1, identity(), identity()};
  T error = 0;
  int stop = 0;  // where the rows of last_key end
#pragma nounroll
  for (int batch = 0; batch < count; batch += BATCH) {
    const int end = min(batch + BATCH, count);
    T x[BATCH];
    load_batch(x, c, start + batch, end - batch);
#pragma nounroll
    for (int row = batch; row < end; row = stop) {
      if (row == stop) {
        if (own.last_key == own.first_key) {
          own.head = settled(own.tail, error);
        } else {
          put_out(c, g, own.last_key, settled(own.tail, error));
        }
        own.tail = identity();
        error = 0;
        own.last_key = key_of_row(g, start + row, own.last_key);
        if (row == 0) own.first_key = own.last_key;
        stop = end_of_run(g, own.last_key, start + row + 1, start + count) - start;
      }
      accumulate(&own.tail, &error, combine_rows(x, row - batch, min(stop, end) - batch));
    }
  }
  own.tail = settled(own.tail, error);
  return own;
}

// The width of a band and the rows of a chunk are powers of two.
GROUP(ITEMS) combine_segments(SEGMENT_PARAMETERS) {
  local int first_keys[ITEMS], last_keys[ITEMS];
  local T tails[2][ITEMS];  // the steps of the scan use them in turn
  const int item = get_local_id(0), slot = item >> (31 - clz(band_width));
  const long number = quotient(get_group_id(0), bands), start = number * chunk;
  const long column = (get_group_id(0) - number * bands) * band_width + (item & (band_width - 1));
  const int own_rows = (int)chunk * band_width / ITEMS, size = min(chunk, rows - start);
  const int last_slot = (size - 1) >> (31 - clz(own_rows));
  // After a fault, the keys or offsets may mean nothing.
  const bool busy = column < columns && slot <= last_slot && faults[0] == 0;

  const Walk walk = WALK;
  const Place at = seek(&walk, walk.start, 0, rank, column);
  const Grouping g = {keys, offsets, first_offset, wide, segments};
  Column c = {in + at.of[IN], order, out + at.of[OUT], 0, 0, in_step, out_step, columns, 0, 0,
              replaces};
  if (ends != 0) c.ends = ends + 2 * number * columns + column;
  if (ends != 0 && column == 0) c.end_keys = end_keys + 2 * number;

  Own own = {0, 0, identity(), identity()};
  if (busy)
    own = take_own_rows(&c, &g, start + slot * own_rows, min(own_rows, size - slot * own_rows));
  first_keys[item] = own.first_key;
  last_keys[item] = own.last_key;
  int side = 0;
  tails[side][item] = own.tail;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma nounroll
  for (int distance = band_width; distance < ITEMS; distance *= 2) {
    if (item >= distance && last_keys[item - distance] == own.last_key) {
      own.tail = combine(tails[side][item - distance], own.tail);
    }
    side ^= 1;
    tails[side][item] = own.tail;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (!busy) return;

  c.first_key = first_keys[0];
  c.last_key = last_keys[last_slot * band_width];
  if (own.first_key != own.last_key) {
    const bool goes_on = slot > 0 && last_keys[item - band_width] == own.first_key;
    put(&c, &g, own.first_key,
        goes_on ? combine(tails[side][item - band_width], own.head) : own.head);
  }
  if (slot == last_slot || first_keys[item + band_width] != own.last_key)
    put(&c, &g, own.last_key, own.tail);
}
