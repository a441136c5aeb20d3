// Keeps the elements whose marks, which are bytes, are not zero. A group takes one chunk. It first
// counts the marks. Later it lists the kept places of one tile at a time, and works through the
// list.
#if SERIAL
#include "tile_serial.h"
#else
#include "tile_groups.h"
#endif

#define CHUNK_PARAMETERS \
  long n, long chunk, global const uchar *marks, long marks_offset, global long *counts

GROUP(ITEMS) count_kept(CHUNK_PARAMETERS) {
  local Shared shared;
  const long start = get_group_id(0) * chunk;
  const long count = count_marks(&shared, marks + marks_offset + start, min(chunk, n - start));
  if (counts != 0 && get_local_id(0) == 0) counts[get_group_id(0)] = count;
}

// The kept elements of one tile.
typedef struct {
  long start, end;  // of the tile, and of its chunk
  long first;       // how many are kept before the tile
  int count;
} Kept;

INLINE Kept before_chunk(local Shared* shared, CHUNK_PARAMETERS) {
  const long start = get_group_id(0) * chunk;
  long before = 0;
  for (int i = get_local_id(0); i < get_group_id(0); i += ITEMS) before += counts[i];
  const Kept none = {start - TILE, min(start + chunk, n), group_total(shared, before), 0};
  return none;
}

// Lists the next tile in shared->places, or returns false at the chunk's end. If another goroutine
// has changed the marks since they were counted, the list still ends within the total.
INLINE bool next_tile(Kept* kept, local Shared* shared, global const uchar* marks, long total) {
  kept->start += TILE;
  kept->first += kept->count;
  if (kept->start >= kept->end) return false;
  const int listed =
      list_marks(shared, marks + kept->start, min(kept->end - kept->start, (long)TILE));
  kept->count = min((long)listed, total - kept->first);
  return true;
}

#define FOR_TILES(kept)                                                          \
  for (Kept kept = before_chunk(&shared, n, chunk, marks, marks_offset, counts); \
       next_tile(&kept, &shared, marks + marks_offset, total);)
#define FOR_KEPT(i, kept) for (int i = get_local_id(0); i < kept.count; i += ITEMS)

// Writes the kept elements if there is an input, and their positions followed by n if there is
// room.
GROUP(ITEMS)
move_kept(CHUNK_PARAMETERS, long total, global U* restrict out, global const U* restrict in,
          long offset, global long* positions) {
  local Shared shared;
  FOR_TILES(kept) {
    if (in != 0) {
      UNROLLED_BY_4 FOR_KEPT(i, kept) out[kept.first + i] =
          in[offset + kept.start + shared.places[i]];
    }
    if (positions != 0) FOR_KEPT(i, kept) positions[kept.first + i] = kept.start + shared.places[i];
  }
  if (positions != 0 && get_global_id(0) == 0) positions[total] = n;
}

// Writes the kept elements' indices along some axes, of which there are up to eight. The sizes
// start with the last of them, along which a step is divisor elements.
GROUP(ITEMS)
index_kept(CHUNK_PARAMETERS, long total, global int* out, int last_column, int columns,
           long divisor, int axes, int8 all_sizes) {
  local Shared shared;
  const int sizes[8] = {all_sizes.s0, all_sizes.s1, all_sizes.s2, all_sizes.s3,
                        all_sizes.s4, all_sizes.s5, all_sizes.s6, all_sizes.s7};
  FOR_TILES(kept) {
    FOR_KEPT(i, kept) {
      global int* row = out + (kept.first + i) * columns;
      long rest = kept.start + shared.places[i];
      if (divisor > 1) rest = quotient(rest, divisor);
      UNROLLED for (int axis = 0; axis < 8; axis++) {
        if (axis >= axes) break;
        const long above = axis < last_column ? quotient(rest, sizes[axis]) : 0;
        row[last_column - axis] = rest - above * sizes[axis];
        rest = above;
      }
    }
  }
}
