// The product of at most ROWS rows and a large matrix b, for GPUs. Each element of b is read once,
// straight into a register, and the rows come from the cache. A group takes COLUMNS lines of b.
// Its items form teams of LANES, which read neighbouring vectors of four elements.
#include "matmul.h"

#define TEAMS (ITEMS / LANES)

// The sum of count values that lie stride apart.
INLINE T total_of(local const T* values, int count, int stride) {
  T total = 0;
  for (int i = 0; i < count; i++) total += values[i * stride];
  return total;
}

#if B_ALONG
#define TEAM_LINES (COLUMNS / TEAMS)

// Four elements of a contiguous line, or of the last if there are not so many. Unless they are
// known to be whole and aligned, those past the tile's depth are zero.
INLINE T4 read_line(const Operand* x, int line, int step, int depth, bool whole) {
  const long i = min(line, x->lines - 1) * x->line_stride + step;
  return whole ? load4(x->data, i) : load_up_to_4(x->data + i, 1, depth - step);
}

INLINE void accumulate(T sums[ROWS][TEAM_LINES], const Tile* tile, int first, int step,
                       bool whole) {
  T4 y[TEAM_LINES];
  UNROLLED for (int j = 0; j < TEAM_LINES; j++) {
    y[j] = read_line(&tile->b, first + j, step, tile->depth, whole);
  }
  UNROLLED for (int i = 0; i < ROWS; i++) {
    const T4 x = read_line(&tile->a, i, step, tile->depth, whole);
    UNROLLED for (int j = 0; j < TEAM_LINES; j++) {
      sums[i][j] = sums[i][j] + x.x * y[j].x + x.y * y[j].y + x.z * y[j].z + x.w * y[j].w;
    }
  }
}

// The lines of both operands are contiguous. A team walks along TEAM_LINES of b, and then its
// lanes' sums are added.
GROUP(ITEMS) multiply_tiles(PARAMETERS) {
  local T shares[COLUMNS][LANES + 1];
  const Tile tile = TILE_AT(get_group_id(0));
  const int item = get_local_id(0), lane = item % LANES, first = item / LANES * TEAM_LINES;
  const int depth = first < tile.b.lines ? tile.depth : 0;
  T sums[ROWS][TEAM_LINES] = {{0}};

  int step = 4 * lane;
  if (tile.a.aligned && tile.b.aligned) {
#pragma unroll 2
    for (; step + 4 <= depth; step += 4 * LANES) accumulate(sums, &tile, first, step, true);
  }
  for (; step < depth; step += 4 * LANES) accumulate(sums, &tile, first, step, false);

  UNROLLED for (int i = 0; i < ROWS; i++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int j = 0; j < TEAM_LINES; j++) shares[first + j][lane] = sums[i][j];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < tile.a.lines && item < tile.b.lines) {
      write_sum(&tile.out, i, item, total_of(shares[item], LANES, 1));
    }
  }
}
#else
#define AT_ONCE 8  // the reads of b that an item has under way

INLINE void accumulate(T4 sums[ROWS], const Operand* x, int step, T4 y) {
  UNROLLED for (int i = 0; i < ROWS; i++) {
    sums[i] += load(x->data, min(i, x->lines - 1) * x->line_stride + step * x->depth_stride) * y;
  }
}

// The lines of b are side by side, and a lane takes four. The teams take steps of k in turn, and
// then their sums are added.
GROUP(ITEMS) multiply_tiles(PARAMETERS) {
  local T4 shares[ITEMS];
  const Tile tile = TILE_AT(get_group_id(0));
  const int item = get_local_id(0), first = item % LANES * 4, count = tile.b.lines - first;
  T4 sums[ROWS] = {0};

  int step = item / LANES;
  if (tile.b.aligned && count >= 4) {
    for (; step + (AT_ONCE - 1) * TEAMS < tile.depth; step += AT_ONCE * TEAMS) {
      T4 y[AT_ONCE];
      UNROLLED for (int i = 0; i < AT_ONCE; i++) y[i] = load4(tile.b.data, (step + i * TEAMS) * tile.b.depth_stride + first);
      UNROLLED for (int i = 0; i < AT_ONCE; i++) accumulate(sums, &tile.a, step + i * TEAMS, y[i]);
    }
  }
#pragma unroll 4
  for (; step < tile.depth; step += TEAMS) {
    accumulate(sums, &tile.a, step, load_up_to_4(tile.b.data + step * tile.b.depth_stride + first, 1, count));
  }

  UNROLLED for (int i = 0; i < ROWS; i++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    shares[item] = sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < tile.a.lines && item < tile.b.lines) {
      write_sum(&tile.out, i, item, total_of((local const T*)shares + item, TEAMS, COLUMNS));
    }
  }
}
#endif
