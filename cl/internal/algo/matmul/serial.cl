// The matrix product for CPUs. A work-item takes some consecutive tiles, and walks along k in slabs
// for each. serial.go picks the sizes of both, and lays out the scratch memory.
#include "serial_patches.h"
#include "serial_thin.h"

// A work-item has share elements of the memory: first for a, then from b_start on for b, and from
// sums_start on for the sums.
GROUP(ITEMS)
multiply_tiles(PARAMETERS, int rows, int columns, int depth, global T* memory, int share,
               int b_start, int sums_start) {
  const long worker = get_group_id(0), workers = get_num_groups(0);
  global T* own = memory + worker * share;
  const Scratch scratch = {own, own + b_start, own + sums_start, columns, depth};
  const long end = tasks * (worker + 1) / workers;
  for (long task = tasks * worker / workers; task < end; task++) {
    const Tile tile = tile_at(task, rows, columns, 1, ARGUMENTS);
    if (m <= THIN_ROWS) {
      multiply_thin(&tile, &scratch);
    } else {
      multiply_in_patches(&tile, &scratch);
    }
  }
}
