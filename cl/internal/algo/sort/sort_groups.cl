// A stable sort for devices with work-groups. Short rows go through a bitonic network in local
// memory, as many to a group as fit. Longer ones have a radix sort, in which a group takes one
// chunk of a row a tile at a time, and starts is rows × chunks × RADIX.
#include "sort_tile.h"
#if NVIDIA
#include "sort_sweep.h"
#endif

// Ties go by column, which makes the network stable.
INLINE void order_pair(local Key* order, local ushort* columns, uint low, uint high) {
  const Key a = order[low], b = order[high];
  const ushort column_a = columns[low], column_b = columns[high];
  if (a > b || (a == b && column_a > column_b)) {
    order[low] = b;
    order[high] = a;
    columns[low] = column_b;
    columns[high] = column_a;
  }
}

// A task is a row, which is padded to 2^width_bits with keys that come last.
GROUP(RADIX) sort_short_rows(SORT_PARAMETERS, int width_bits) {
  local Key order[SHORT_ROW];
  local ushort columns[SHORT_ROW];
  const uint width = 1 << width_bits;
  const long first_row = (long)get_group_id(0) * (SHORT_ROW >> width_bits);
  for (uint slot = ITEM; slot < SHORT_ROW; slot += RADIX) {
    const long index = first_row + (slot >> width_bits), column = slot & (width - 1);
    const bool inside = index < tasks && column < length;
    order[slot] =
        inside ? key_of(keys[keys_offset + index * length + column], descending) : LAST_KEY;
    columns[slot] = column;
  }

  // Merging two runs starts by comparing one with the mirror image of the other.
  for (uint run = 1, gap = 1; run<width; gap = gap> 1 ? gap / 2 : (run *= 2)) {
    group_barrier();
    for (uint pair = ITEM; pair < SHORT_ROW / 2; pair += RADIX) {
      const uint low = 2 * pair - (pair & (gap - 1));
      order_pair(order, columns, low, low ^ (gap == run ? 2 * gap - 1 : gap));
    }
  }
  group_barrier();

  for (uint slot = ITEM; slot < SHORT_ROW; slot += RADIX) {
    const long index = first_row + (slot >> width_bits), column = slot & (width - 1);
    if (index < tasks && column < length) {
      const Row row = ROW(index);
      move_element(&row, columns[slot], column);
    }
  }
}

// How many keys from start to end have this work-item's digit.
INLINE uint count_digit(local uint* counts, const Row* row, long start, long end, int place) {
  counts[ITEM] = 0;
  group_barrier();
#if NVIDIA
#pragma unroll 4
#endif
  for (long i = start + ITEM; i < end; i += RADIX)
    atomic_inc(&counts[digit_of(row, row->keys[i], place)]);
  group_barrier();
  return counts[ITEM];
}

GROUP(RADIX)
count_chunks(SORT_PARAMETERS, int place, long chunk, long chunks, global ulong* starts) {
  local uint counts[RADIX];
  const long task = get_group_id(0), index = task / chunks, start = (task - index * chunks) * chunk;
  const Row row = ROW(index);
  starts[task * RADIX + ITEM] = count_digit(counts, &row, start, min(start + chunk, length), place);
}

// Replaces each count with the column where the first key of that chunk and digit goes. A group
// takes a row, and a work-item a digit.
GROUP(RADIX) counts_to_starts(long rows, global ulong* starts, long chunks) {
  local ulong totals[RADIX];
  global ulong* own = starts + get_group_id(0) * chunks * RADIX + ITEM;
  ulong total = 0, column = 0;
  for (long i = 0; i < chunks; i++) total += own[i * RADIX];
  totals[ITEM] = total;
  group_barrier();
  for (uint digit = 0; digit < ITEM; digit++) column += totals[digit];
  for (long i = 0; i < chunks; i++) {
    const ulong count = own[i * RADIX];
    own[i * RADIX] = column;
    column += count;
  }
}

// A chunk that is a whole row counts its own digits.
GROUP(RADIX)
move_chunks(SORT_PARAMETERS, int place, long chunk, long chunks, global const ulong* starts) {
  local Shared shared;
  const long task = get_group_id(0), index = task / chunks;
  const long start = (task - index * chunks) * chunk, end = min(start + chunk, length);
  const Row row = ROW(index);
  long column =
      sum_before(&shared, count_digit(shared.sums, &row, 0, chunks == 1 ? end : 0, place));
  if (chunks > 1) column = starts[task * RADIX + ITEM];
  for (long first = start; first < end; first += TILE) {
    Tile tile;
    rank_tile(&shared, &tile, &row, first, end, place);
    stage_tile(&shared, &tile, &row, place);
    write_tile(&shared, &tile, &row, column, place);
    column += tile.count;
    group_barrier();
  }
}
