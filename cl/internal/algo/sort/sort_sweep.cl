// A radix pass in one kernel, after Adinets and Merrill, "Onesweep" (2022). A group publishes the
// digit counts of its tile, and adds up those of earlier tiles until it meets one that already
// knows where its runs end. Tiles are handed out by ticket, so a group waits only for groups that
// run.
#include "sort_tile.h"

// Adds the digits of one chunk to counts, which is rows × PLACES × RADIX.
GROUP(RADIX) count_all_places(SORT_PARAMETERS, long chunk, long chunks, global ulong* counts) {
  enum { BATCH = 8 };  // loads in flight
  local uint own[PLACES][RADIX];
  const long index = get_group_id(0) / chunks, start = get_group_id(0) % chunks * chunk;
  const uint size = min(chunk, length - start);
  const Row row = ROW(index);
  for (int place = 0; place < PLACES; place++) own[place][ITEM] = 0;
  group_barrier();
  for (uint first = ITEM; first < size; first += BATCH * RADIX) {
    T batch[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; i++) batch[i] = row.keys[start + min(first + i * RADIX, size - 1)];
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      if (first + i * RADIX >= size) break;
#pragma unroll
      for (int place = 0; place < PLACES; place++)
        atomic_inc(&own[place][digit_of(&row, batch[i], place)]);
    }
  }
  group_barrier();
  for (int place = 0; place < PLACES; place++) {
    add_to_shared_word(&counts[(index * PLACES + place) * RADIX + ITEM], own[place][ITEM]);
  }
}

// A report is a number above a byte of state: the count of a digit in one tile, or the column where
// its run ends. The states rise from pass to pass, so one clearing serves a whole sort.
#define STATE_BITS 8
#define COUNTED(place) (2 * (place) + 1)
#define PLACED(place) (2 * (place) + 2)

INLINE void publish(global ulong* report, ulong number, uint state) {
  store_shared_word(report, number << STATE_BITS | state);
}

// The column where a tile's run starts. The first tile of a row never reports a mere count.
INLINE ulong look_back(global const ulong* report, int place) {
  ulong column = 0, word;
  do {
    report -= RADIX;
    do word = load_shared_word(report);
    while ((uchar)word < COUNTED(place));
    column += word >> STATE_BITS;
  } while ((uchar)word != PLACED(place));
  return column;
}

// The words after the starts begin as zeros: RADIX that hold a ticket counter for each place, and
// then RADIX reports for each of the rows × tiles tasks.
GROUP(RADIX)
sweep(SORT_PARAMETERS, int place, uint tiles, global ulong* starts, long starts_size) {
  global ulong* progress = starts + starts_size;
  local Shared shared;
  local uint ticket;
  if (ITEM == 0) ticket = atomic_inc((global uint*)&progress[place]);
  group_barrier();
  const long task = ticket, index = ticket / tiles, earlier = ticket % tiles;
  const Row row = ROW(index);
  global ulong* report = &progress[(1 + task) * RADIX + ITEM];

  Tile tile;
  rank_tile(&shared, &tile, &row, earlier * TILE, length, place);
  if (earlier > 0) publish(report, tile.count, COUNTED(place));
  stage_tile(&shared, &tile, &row, place);
  const ulong column =
      earlier > 0 ? look_back(report, place) : starts[(index * PLACES + place) * RADIX + ITEM];
  publish(report, column + tile.count, PLACED(place));
  write_tile(&shared, &tile, &row, column, place);
}
