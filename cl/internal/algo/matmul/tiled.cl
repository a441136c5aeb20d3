// The matrix product for GPUs. A group makes a tile of ROWS × COLUMNS sums, and each of its items
// keeps ITEM_ROWS × ITEM_COLUMNS of them in registers. A small tile leaves items over. The group
// then forms several slices, which each take a share of k for the whole tile, and are added at the
// end.
//
// The group walks along k in slabs, of which a slice takes STEPS. Local memory holds two slabs of
// each operand. While the items multiply one, the next is on its way from global memory, so a slab
// costs one barrier. Everything moves in quads: vectors of four elements.
//
// A_ALONG and B_ALONG say whether an operand's lines are contiguous in global memory.

// The items of a slice form a grid of DOWN × ACROSS. Quads are dealt to them in turn, in both
// directions.
#define DOWN (ROWS / ITEM_ROWS)
#define ACROSS (COLUMNS / ITEM_COLUMNS)
#define SLICE (DOWN * ACROSS)
#define SLICES (ITEMS / SLICE)
#define DEPTH (STEPS * SLICES)
#include "tiled_result.h"
#include "tiled_slab.h"

#define BOTH_SLABS (SLAB(ROWS) + SLAB(COLUMNS))
#define SHARES (SLICES * ITEMS)

// What an item multiplies at one step of k.
typedef struct {
  T4 a[ITEM_ROWS / 4], b[ROW_QUADS];
} Factors;

INLINE void read_factors(Factors* f, local const T4* a, local const T4* b, int step) {
  UNROLLED for (int i = 0; i < ITEM_ROWS / 4; i++) f->a[i] = a[step * PITCH(ROWS) + i * DOWN];
  UNROLLED for (int j = 0; j < ROW_QUADS; j++) f->b[j] = b[step * PITCH(COLUMNS) + j * ACROSS];
}

INLINE void accumulate(T4 sums[ITEM_QUADS], const Factors* f) {
  UNROLLED for (int i = 0; i < ITEM_ROWS / 4; i++) {
    UNROLLED for (int j = 0; j < ROW_QUADS; j++) {
      sums[(4 * i) * ROW_QUADS + j] += f->a[i].x * f->b[j];
      sums[(4 * i + 1) * ROW_QUADS + j] += f->a[i].y * f->b[j];
      sums[(4 * i + 2) * ROW_QUADS + j] += f->a[i].z * f->b[j];
      sums[(4 * i + 3) * ROW_QUADS + j] += f->a[i].w * f->b[j];
    }
  }
}

// An item's place in the grid. Each 32 take 4 × 8 places, in a zigzag that lets neighbours share
// their reads of local memory.
INLINE int2 place_in_grid(void) {
  const uint lane = get_local_id(0) % 32, patch = get_local_id(0) % SLICE / 32;
  return (int2)(patch % (ACROSS / 8) * 8 + lane / 2 % 8,
                patch / (ACROSS / 8) * 4 + lane / 16 * 2 + lane % 2);
}

// Sums all of a tile's depth.
INLINE void add_slabs(T4 sums[ITEM_QUADS], local T4* memory, TileTask* tile, int2 me,
                      bool vectors) {
  const int a_own = own_slice() * STEPS * PITCH(ROWS) + me.y;
  const int b_own = SLAB(ROWS) + own_slice() * STEPS * PITCH(COLUMNS) + me.x;
  Quads quads = {0};
  Factors factors[2];

  fetch(&quads, tile, vectors, tile->depth);
  stash(memory, &quads, vectors);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_factors(&factors[0], memory + a_own, memory + b_own, 0);

  // Factors are read one step before they are used, also across the barrier.
#pragma unroll 1
  for (int left = tile->depth, now = 0; left > 0; left -= DEPTH) {
    fetch(&quads, tile, vectors, left - DEPTH);
    UNROLLED for (int step = 1; step < STEPS; step++) {
      read_factors(&factors[step % 2], memory + now + a_own, memory + now + b_own, step);
      accumulate(sums, &factors[(step - 1) % 2]);
    }
    now ^= BOTH_SLABS;
    stash(memory + now, &quads, vectors);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_factors(&factors[0], memory + now + a_own, memory + now + b_own, 0);
    accumulate(sums, &factors[1]);
  }
}

GROUP(ITEMS) multiply_tiles(PACKED_PARAMETERS) {
  UNPACK_PARAMETERS;
  local T4 memory[2 * BOTH_SLABS > SHARES ? 2 * BOTH_SLABS : SHARES];
  TileTask tile = TILE_AT(get_group_id(0));
  const int2 me = place_in_grid();
  T4 sums[ITEM_QUADS] = {0};

  // Each way of reading has a loop of its own, since a choice inside the loop would slow both.
  if (in_vectors(&tile.a, A_ALONG, tile.depth) && in_vectors(&tile.b, B_ALONG, tile.depth)) {
    add_slabs(sums, memory, &tile, me, true);
  } else {
    add_slabs(sums, memory, &tile, me, false);
  }
  loosen(sums, tasks < 0);
  if (SLICES > 1) add_slices(sums, memory);

  // Finding the result's place only now leaves its registers to the loops above.
  const TileTask finished = TILE_AT(get_group_id(0));
  write_sums(&finished.out, me, sums);
}
