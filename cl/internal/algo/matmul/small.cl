// The product of many small matrices, for GPUs. A task is one work-item, which makes ROWS × COLUMNS
// sums, 4 × 4, straight from global memory. The cache serves the items that share a matrix.
//
// A_ALONG and B_ALONG say whether an operand's lines are contiguous.
#define TASKS_ARE_ITEMS
#include "matmul.h"

// Four steps of four lines, as a vector of the lines for each step.
typedef struct {
  T4 steps[4];
} Square;

// Reads the square from a step on. Steps that do not exist are zero, and lines may hold anything.
INLINE Square read_square(const Operand* x, bool along, int step, int depth) {
  const long pitch = along ? x->line_stride : x->depth_stride;
  const int vectors = along ? x->lines : depth - step, length = along ? depth - step : x->lines;
  global const ELEMENT* corner = x->data + (along ? step : step * pitch);
  T4 v[4];
  if (x->aligned && length >= 4) {
    FOR_LANES(i) v[i] = i < vectors ? load4(corner, i * pitch) : 0;
  } else {
    FOR_LANES(i) v[i] = load_up_to_4(corner + i * pitch, 1, i < vectors ? length : 0);
  }
  const Square straight = {{v[0], v[1], v[2], v[3]}};
  const Square turned = {
      {(T4)(v[0].x, v[1].x, v[2].x, v[3].x), (T4)(v[0].y, v[1].y, v[2].y, v[3].y),
       (T4)(v[0].z, v[1].z, v[2].z, v[3].z), (T4)(v[0].w, v[1].w, v[2].w, v[3].w)}};
  return along ? turned : straight;
}

GROUP(ITEMS) multiply_tiles(PACKED_PARAMETERS) {
  UNPACK_PARAMETERS;
  FOR_EACH(task, tasks) {
    const TileTask tile = TILE_AT(task);
    T4 sums[ROWS] = {0};
#pragma unroll 1
    for (int step = 0; step < tile.depth; step += 4) {
      const Square x = read_square(&tile.a, A_ALONG, step, tile.depth);
      const Square y = read_square(&tile.b, B_ALONG, step, tile.depth);
      FOR_LANES(i) {
        sums[0] += x.steps[i].x * y.steps[i];
        sums[1] += x.steps[i].y * y.steps[i];
        sums[2] += x.steps[i].z * y.steps[i];
        sums[3] += x.steps[i].w * y.steps[i];
      }
    }
#pragma unroll 1
    for (int row = 0; row < tile.out.rows; row++) {
      write_up_to_4(&tile.out, row, 0, sums[0]);
      UNROLLED for (int i = 1; i < ROWS; i++) sums[i - 1] = sums[i];
    }
  }
}
