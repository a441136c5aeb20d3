// How a GPU's group combines the segments of a chunk. It has a lane of items for each column of its
// band, and each item of a lane takes OWN_ROWS consecutive rows. A scan along the lane then joins
// the segments that reach from item to item.
#pragma once
#include "grouping.h"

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

INLINE T value_in(const Column* c, long row) {
  return c->in[(c->order != 0 ? c->order[row] : row) * c->in_step];
}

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

// All of an item's rows together, which is what it usually needs.
INLINE T combine_own_rows(const Column* c, long start) {
  T x[OWN_ROWS];
  if (c->order == 0 && c->in_step == 1 && (size_t)(c->in + start) % sizeof(QUAD(T)) == 0) {
    UNROLLED for (int i = 0; i < OWN_ROWS; i += 4) {
      const QUAD_UNION(T) vector = {READ4(T, c->in, start + i)};
      UNROLLED for (int lane = 0; lane < 4; lane++) x[i + lane] = vector.each[lane];
    }
  } else if (c->order == 0) {
    UNROLLED for (int i = 0; i < OWN_ROWS; i++) x[i] = c->in[(start + i) * c->in_step];
  } else {
    UNROLLED for (int i = 0; i < OWN_ROWS; i++) x[i] = c->in[c->order[start + i] * c->in_step];
  }
  UNROLLED for (int reach = 1; reach < OWN_ROWS; reach *= 2) {
    UNROLLED for (int i = 0; i < OWN_ROWS; i += 2 * reach) x[i] = combine(x[i], x[i + reach]);
  }
  return combine(identity(), x[0]);
}

// The first and the last segment among an item's rows. If they are one, the tail has its value.
typedef struct {
  int first_key, last_key;
  T head, tail;
} Own;

INLINE Own take_own_rows(const Column* c, const Grouping* g, long start, long end) {
  Own own;
  own.head = identity();
  own.tail = end - start == OWN_ROWS ? combine_own_rows(c, start) : identity();
  own.first_key = own.last_key = key_of_row(g, start, -1);
  if (end - start == OWN_ROWS && has_key(g, end - 1, own.first_key)) return own;

  T total = identity(), error = 0;
#pragma nounroll
  for (long row = start; row < end; row++) {
    const T x = value_in(c, row);
    const int key = key_of_row(g, row, own.last_key);
    if (key != own.last_key) {
      if (own.last_key == own.first_key) {
        own.head = settled(total, error);
      } else {
        put_out(c, g, own.last_key, settled(total, error));
      }
      own.last_key = key;
      total = identity();
      error = 0;
    }
    accumulate(&total, &error, x);
  }
  own.tail = settled(total, error);
  return own;
}

// The width of a band is a power of two.
GROUP(ITEMS) combine_segments(SEGMENT_PARAMETERS) {
  local int first_keys[ITEMS], last_keys[ITEMS];
  local T tails[2][ITEMS];  // the steps of the scan use them in turn
  const int item = get_local_id(0), slot = item >> (31 - clz(band_width));
  const long number = quotient(get_group_id(0), bands), start = number * chunk;
  const long column = (get_group_id(0) - number * bands) * band_width + (item & (band_width - 1));
  const int last_slot = (min(chunk, rows - start) - 1) / OWN_ROWS;
  // After a fault, the keys or offsets may mean nothing.
  const bool busy = column < columns && slot <= last_slot && faults[0] == 0;

  const Walk walk = WALK;
  const Place at = seek(&walk, walk.start, 0, rank, column);
  const Grouping g = {keys, offsets, first_offset, wide, segments};
  Column c = {in + at.of[IN], order, out + at.of[OUT], 0, 0, in_step, out_step, columns, 0, 0,
              replaces};
  if (ends != 0) c.ends = ends + 2 * number * columns + column;
  if (ends != 0 && column == 0) c.end_keys = end_keys + 2 * number;

  const long own_start = start + slot * OWN_ROWS;
  Own own = {0, 0, identity(), identity()};
  if (busy) own = take_own_rows(&c, &g, own_start, min(own_start + OWN_ROWS, rows));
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
