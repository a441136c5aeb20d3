// A stable merge sort for devices with work-groups. A group sorts a tile in local memory: as many
// whole rows as fit, or a piece of a longer one. Each further pass merges pairs of sorted runs.
// keys_out may be null, if only the values are wanted.
#include "sort_stage.h"

// For rows of a few elements. A work-item takes an element, and counts those that come before it.
// Only the first kept of each row are written.
GROUP(ITEMS) sort_short_rows(SORT_PARAMETERS, int kept) {
  FOR_EACH(task, tasks * length) {
    const long index = quotient(task, length);
    const int column = task - index * length;
    const Row row = ROW(index);
    const T own = row.keys[column];
    const Key key = key_of(own, descending);
    int place = 0;
#pragma nounroll
    for (int i = 0; i < (int)length; i++) {
      const Key other = key_of(row.keys[i], descending);
      place += (other < key) | ((other == key) & (i < column));
    }
    if (place >= kept) continue;
    if (keys_out) keys_out[index * kept + place] = own;
    if (HAS_VALUES) values_out[index * kept + place] = value_at(&row, column);
  }
}

// Dividing a slot by a number that many slots share is a multiplication.
INLINE uint reciprocal_of(uint divisor) { return (1u << 31) / divisor + 1; }
INLINE uint divide(uint slot, uint reciprocal) { return mul_hi(2 * slot, reciprocal); }

// A group takes rows_per_tile rows, or one of the tiles of a row. Of a row that fits a tile, only
// the first kept are written, and the output may be the input.
GROUP(ITEMS) sort_tiles(SORT_PARAMETERS, long kept, int rows_per_tile, int tiles) {
  local Stage stage;
  const long index = (long)((uint)get_group_id(0) / tiles) * rows_per_tile;
  const long start = (long)((uint)get_group_id(0) % tiles) * TILE;
  const uint rows = min(tasks - index, (long)rows_per_tile);
  const uint width = min(length - start, (long)TILE), width_out = min(kept, (long)width);
  const Row row = ROW(index);
  global const T* in = row.keys + start;

  // Each row is padded to whole hands, with keys that come last.
  const uint hands = (width + PER_ITEM - 1) / PER_ITEM, pitch = hands * PER_ITEM;
  const uint per_pitch = reciprocal_of(pitch);
  T elements[PER_ITEM];
  FOR_OWN(i) {
    const uint slot = i * ITEMS + ITEM, r = divide(slot, per_pitch), column = slot - r * pitch;
    elements[i] = r < rows && column < width ? in[r * width + column] : LAST_VALUE(descending);
  }
  FOR_OWN(i) stage.keys[i * ITEMS + ITEM] = key_of(elements[i], descending);
  group_barrier();
  sort_stage(&stage, rows, hands, (width_out + PER_ITEM - 1) / PER_ITEM);

  const uint size_out = rows * width_out, per_width = reciprocal_of(width_out);
  Value carried[PER_ITEM];
  FOR_OWN(i) {
    const uint at = i * ITEMS + ITEM, r = divide(at, per_width);
    if (at >= size_out) continue;
    const uint slot = at + r * (pitch - width_out);
    const uint column = HAS_SOURCES ? stage.sources[slot] - r * pitch : 0;
    const Key key = stage.keys[slot];
    elements[i] = value_of(key, descending);
    if (is_shared(key, descending)) elements[i] = in[r * width + column];
    if (HAS_VALUES) carried[i] = values ? row.values[start + r * width + column] : start + column;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  const long first_out = index * kept + start + ITEM;
  FOR_OWN(i) {
    if (i * ITEMS + ITEM >= size_out) continue;
    if (keys_out) keys_out[first_out + i * ITEMS] = elements[i];
    if (HAS_VALUES) values_out[first_out + i * ITEMS] = carried[i];
  }
}

// A search of two runs in global memory narrows its range by this many bits with each load.
#define PROBE_BITS 5
#define PROBES (1 << PROBE_BITS)

// For each of two counts, how many of that many first elements of a merge come from the left run.
// The right run follows the left one in keys.
INLINE long2 split_runs(local uint* found, global const T* keys, bool descending, long left,
                        long right, long2 counts) {
  const int rounds = (64 - clz(left) + PROBE_BITS - 1) / PROBE_BITS;
  const uint side = ITEM / PROBES, probe = ITEM % PROBES;
  const long count = side ? counts.y : counts.x;
  long2 low = max(counts - right, (long2)0);
  found[ITEM] = 0;
  group_barrier();
  for (int round = rounds - 1; round >= 0; round--) {
    const long step = 1L << (round * PROBE_BITS);
    const long i = (side ? low.y : low.x) + probe * step - 1;
    if (side < 2 && probe > 0 && i < min(count, left) &&
        key_of(keys[i], descending) <= key_of(keys[left + count - 1 - i], descending)) {
      atomic_inc(&found[2 * round + side]);
    }
    group_barrier();
    low += (long2)(found[2 * round], found[2 * round + 1]) * step;
  }
  return low;
}

// Merges runs of TILE << level elements in pairs. A group makes one of the tiles of a row.
GROUP(ITEMS) merge_runs(SORT_PARAMETERS, int level, int tiles) {
  local Stage stage;
  local uint found[ITEMS];
  const uint tile = (uint)get_group_id(0) % tiles;
  const Row row = ROW((uint)get_group_id(0) / tiles);
  const long start = (long)tile * TILE, run = (long)TILE << level;
  const long pair = (tile >> (level + 1)) * 2 * run, skipped = start - pair;
  const long left = min(run, length - pair), right = min(run, length - pair - left);
  const int size = min(length - start, (long)TILE);
  const long2 split =
      split_runs(found, row.keys + pair, descending, left, right, (long2)(skipped, skipped + size));

  // The stage gets a piece of each run. Adding a slot to its piece's origin gives its column.
  const int middle = split.y - split.x;
  const long left_origin = pair + split.x, right_origin = pair + left + skipped - split.y;
  T elements[PER_ITEM];
  FOR_OWN(i) {
    const int slot = min(i * ITEMS + (int)ITEM, size - 1);
    elements[i] = row.keys[(slot < middle ? left_origin : right_origin) + slot];
  }
  FOR_OWN(i) stage.keys[i * ITEMS + ITEM] = key_of(elements[i], descending);
  group_barrier();

  const Span left_piece = {0, middle}, right_piece = {middle, size};
  Hand hand;
  const int first = ITEM * PER_ITEM;
  if (first < size) {
    merge_hand(&stage, &hand, left_piece, right_piece, first);
    FOR_OWN(i) stage.sources[first + i] = hand.sources[i];
  }
  group_barrier();

  Value carried[PER_ITEM];
  FOR_OWN(i) {
    const int slot = stage.sources[min(i * ITEMS + (int)ITEM, size - 1)];
    const long column = (slot < middle ? left_origin : right_origin) + slot;
    if (keys_out) elements[i] = row.keys[column];
    if (HAS_VALUES) carried[i] = row.values[column];
  }
  FOR_OWN(i) {
    if (i * ITEMS + ITEM >= size) continue;
    if (keys_out) row.keys_out[start + ITEM + i * ITEMS] = elements[i];
    if (HAS_VALUES) row.values_out[start + ITEM + i * ITEMS] = carried[i];
  }
}
