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

INLINE void accumulate(T sums[ROWS][TEAM_LINES], const TileTask* tile, int first, int step,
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
  const TileTask tile = TILE_AT(get_group_id(0));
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
// What an item multiplies in one round: a few steps of k, which are TEAMS apart.
#define AT_ONCE (ROWS == 1 ? 8 : 4)
typedef struct {
  T x[AT_ONCE];  // of the first row; the others would take too many registers
  T4 y[AT_ONCE];
} Round;

INLINE T element_of(const TileTask* tile, int row, int step) {
  const Operand* a = &tile->a;
  return step < tile->depth
             ? load(a->data, min(row, a->lines - 1) * a->line_stride + step * a->depth_stride)
             : 0;
}

// Reads the round from a step and a line of b on. Steps that do not exist are zero.
INLINE void read_round(Round* r, const TileTask* tile, int first_step, int line, bool vectors) {
  const Operand* b = &tile->b;
  UNROLLED for (int j = 0; j < AT_ONCE; j++) {
    const int step = first_step + j * TEAMS;
    const bool exists = step < tile->depth;
    global const ELEMENT* y = b->data + step * b->depth_stride + line;
    r->y[j] =
        vectors ? (exists ? load4(y, 0) : 0) : load_up_to_4(y, 1, exists ? b->lines - line : 0);
    r->x[j] = element_of(tile, 0, step);
  }
}

// A round is read one turn of the loop before it is used, so that all its reads are under way
// together.
INLINE void accumulate(T4 sums[ROWS], const TileTask* tile, int step, int line, bool vectors) {
  Round r;
  read_round(&r, tile, step, line, vectors);
#pragma unroll 1
  while (step < tile->depth) {
    UNROLLED for (int j = 0; j < AT_ONCE; j++) {
      sums[0] += r.x[j] * r.y[j];
      UNROLLED for (int i = 1; i < ROWS; i++) sums[i] +=
          element_of(tile, i, step + j * TEAMS) * r.y[j];
    }
    step += AT_ONCE * TEAMS;
    read_round(&r, tile, step, line, vectors);
  }
}

// The lines of b are side by side, and a lane takes four. The teams take steps of k in turn, and
// then their sums are added.
GROUP(ITEMS) multiply_tiles(PARAMETERS) {
  local T4 shares[ITEMS];
  const TileTask tile = TILE_AT(get_group_id(0));
  const int item = get_local_id(0), first = item % LANES * 4, count = tile.b.lines - first;
  T4 sums[ROWS] = {0};

  if (tile.b.aligned && count >= 4) {
    accumulate(sums, &tile, item / LANES, first, true);
  } else if (count > 0) {
    accumulate(sums, &tile, item / LANES, first, false);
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
