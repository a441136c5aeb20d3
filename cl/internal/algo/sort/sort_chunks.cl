// A radix pass in which no group waits for another. A tile's keys of one digit go after those of
// lower digits, those of earlier chunks, and those of earlier tiles in its own chunk. Three kernels
// count these, and the last moves the tiles.
//
// digit_starts is rows × RADIX, chunk_starts is rows × chunks × RADIX, and tile_starts is
// rows × tiles × RADIX.
#include "sort_tile.h"

#define PASS_PARAMETERS                                                      \
  SORT_PARAMETERS, int place, uint tiles, uint chunks, uint tiles_per_chunk, \
      global ulong *digit_starts, global ulong *chunk_starts, global ushort *tile_starts

// A group takes a chunk. It writes tile_starts, and leaves the chunk's counts in chunk_starts.
GROUP(RADIX) count_chunks(PASS_PARAMETERS) {
  local uint counts[RADIX];
  const long task = get_group_id(0), index = (uint)task / chunks;
  const uint first = (uint)task % chunks * tiles_per_chunk;
  const Row row = ROW(index);
  uint count = counts[ITEM] = 0;
  for (uint tile = first; tile < min(first + tiles_per_chunk, tiles); tile++) {
    tile_starts[(index * tiles + tile) * RADIX + ITEM] = count;
    const long start = (long)tile * TILE;
    const uint size = min(length - start, (long)TILE);
    global const T* in = row.keys + start;
    T own[PER_ITEM];
    FOR_OWN(i) own[i] = i * RADIX + ITEM < size ? in[i * RADIX + ITEM] : 0;
    group_barrier();
    FOR_OWN(i) {
      if (i * RADIX + ITEM < size) atomic_inc(&counts[digit_of(&row, own[i], place)]);
    }
    group_barrier();
    count = counts[ITEM];
  }
  chunk_starts[task * RADIX + ITEM] = count;
}

// Turns the counts in chunk_starts into starts, and leaves their totals in digit_starts. A row has
// SHARES groups. Each takes a few digits, and splits the chunks SHARES ways.
GROUP(RADIX)
add_up_chunks(long rows, long chunks, global ulong* digit_starts, global ulong* chunk_starts) {
  enum { DIGITS = RADIX / SHARES };
  local ulong sums[SHARES][DIGITS];
  const long row = get_group_id(0) / SHARES;
  const uint digit = get_group_id(0) % SHARES * DIGITS + ITEM % DIGITS, share = ITEM / DIGITS;
  const long each = (chunks + SHARES - 1) / SHARES;
  const long first = share * each, end = min(first + each, chunks);
  global ulong* own = chunk_starts + row * chunks * RADIX + digit;

  ulong sum = 0;
  UNROLLED_BY_4 for (long i = first; i < end; i++) sum += own[i * RADIX];
  sums[share][digit % DIGITS] = sum;
  group_barrier();
  ulong before = 0;
  for (uint other = 0; other < share; other++) before += sums[other][digit % DIGITS];
  UNROLLED_BY_4 for (long i = first; i < end; i++) {
    const ulong count = own[i * RADIX];
    own[i * RADIX] = before;
    before += count;
  }
  if (share == SHARES - 1) digit_starts[row * RADIX + digit] = before;
}

GROUP(RADIX) move_tiles(PASS_PARAMETERS) {
  local Shared shared;
  const long task = get_group_id(0), index = (uint)task / tiles;
  const uint earlier = (uint)task % tiles;
  const Row row = ROW(index);
  const long column = digit_starts[index * RADIX + ITEM] +
                      chunk_starts[(index * chunks + earlier / tiles_per_chunk) * RADIX + ITEM] +
                      tile_starts[task * RADIX + ITEM];
  Tile tile;
  rank_tile(&shared, &tile, &row, (long)earlier * TILE, length, place);
  stage_tile(&shared, &tile, &row, place);
  write_tile(&shared, &tile, &row, column, place);
}
