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
GROUP(ITEMS) multiply_tiles(PACKED_PARAMETERS) {
  UNPACK_PARAMETERS;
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
// Four lines of b at a step of k.
INLINE T4 read_step(const Operand* b, int step, int line, bool vectors) {
  global const ELEMENT* y = b->data + step * b->depth_stride + line;
  return vectors ? load4(y, 0) : load_up_to_4(y, 1, b->lines - line);
}

INLINE T element_of(const Operand* a, int row, int step) {
  return load(a->data, min(row, a->lines - 1) * a->line_stride + step * a->depth_stride);
}

#if ROWS > 1
INLINE void accumulate(T4 sums[ROWS], const TileTask* tile, int step, int line, bool vectors) {
  UNROLLED_BY_4 for (; step < tile->depth; step += TEAMS) {
    const T4 y = read_step(&tile->b, step, line, vectors);
    UNROLLED for (int i = 0; i < ROWS; i++) sums[i] += element_of(&tile->a, i, step) * y;
  }
}
#else
// What an item multiplies in one round: a few steps of k, which are TEAMS apart.
#define AT_ONCE (512 / WIDTH(T))
typedef struct {
  T x[AT_ONCE];
  T4 y[AT_ONCE];
} Round;

INLINE void read_round(Round* r, const TileTask* tile, int first_step, int line, bool vectors) {
  UNROLLED for (int j = 0; j < AT_ONCE; j++) {
    const int step = first_step + j * TEAMS;
    r->y[j] = step < tile->depth ? read_step(&tile->b, step, line, vectors) : 0;
    r->x[j] = step < tile->depth ? element_of(&tile->a, 0, step) : 0;
  }
}

// One row is all waiting for memory. So a round is read one turn of the loop before it is used,
// which makes the compiler start all its reads together.
INLINE void accumulate(T4 sums[ROWS], const TileTask* tile, int step, int line, bool vectors) {
  Round r;
  read_round(&r, tile, step, line, vectors);
#pragma unroll 1
  while (step < tile->depth) {
    UNROLLED for (int j = 0; j < AT_ONCE; j++) sums[0] += r.x[j] * r.y[j];
    step += AT_ONCE * TEAMS;
    read_round(&r, tile, step, line, vectors);
  }
}
#endif

// The lines of b are side by side, and a lane takes four. The teams take steps of k in turn, and
// then their sums are added.
GROUP(ITEMS) multiply_tiles(PACKED_PARAMETERS) {
  UNPACK_PARAMETERS;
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
