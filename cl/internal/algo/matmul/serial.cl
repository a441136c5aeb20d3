// The matrix product for CPUs. There is a work-item for each core. It takes some consecutive tiles,
// and walks along k in slabs for each. serial.go picks the sizes of both.
#include "serial_row.h"
#include "serial_tile.h"

// A work-item has share elements of the memory: a block of a, then the panels of b, then the sums.
LONE_GROUP(ITEMS)
multiply_tiles(PACKED_PARAMETERS, int rows, int columns, int depth, global T* memory,
               int panels_start, int sums_start, int share) {
  UNPACK_PARAMETERS;
  const long worker = get_group_id(0), workers = get_num_groups(0);
  const long first = tasks * worker / workers, end = tasks * (worker + 1) / workers;
  if (first == end) return;
  global T* own = memory + worker * share;
  const Scratch scratch = {own, own + panels_start, own + sums_start, columns, depth};

  // A tile is found one turn early, so that the one before it can ask for its memory.
  TileTask tiles[2];
  PLAIN_LOOP for (long task = first; task <= end; task++) {
    TileTask* next = &tiles[task & 1];
    const TileTask* tile = &tiles[(task - 1) & 1];
    *next = tile_at(min(task, end - 1), rows, columns, BAND, ARGUMENTS);
    if (task == end) next->a.lines = next->b.lines = next->depth = 0;
    if (task == first) continue;
    if (m == 1) {
      multiply_row(tile, &scratch);
    } else {
      multiply_tile(tile, next, &scratch);
    }
  }
}
