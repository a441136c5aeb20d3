// The matrix product for GPUs. A group makes a tile of ROWS × COLUMNS sums, and each of its items
// keeps ITEM_ROWS × ITEM_COLUMNS of them in registers. A small tile leaves items over. The group then
// forms several slices, which each take a share of k for the whole tile, and are added at the end.
//
// The group walks along k in slabs, of which a slice takes STEPS. Local memory holds two slabs of each
// operand. While the items multiply one, the next is on its way from global memory, so a slab costs
// one barrier. Everything moves in quads: vectors of four elements.
//
// A_ALONG and B_ALONG say whether an operand's lines are contiguous in global memory.

// The items of a slice form a grid of DOWN × ACROSS. Quads are dealt to them in turn, in both directions.
#define DOWN (ROWS / ITEM_ROWS)
#define ACROSS (COLUMNS / ITEM_COLUMNS)
#define SLICE (DOWN * ACROSS)
#define SLICES (ITEMS / SLICE)
#define DEPTH (STEPS * SLICES)
#include "tiled_slab.h"

#define ROW_QUADS (ITEM_COLUMNS / 4)
#define ITEM_QUADS (ITEM_ROWS * ROW_QUADS)
#define OWN_QUADS (ITEM_QUADS / SLICES)  // what an item writes to the result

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

INLINE int own_slice(void) { return SLICES == 1 ? 0 : (uint)get_local_id(0) / SLICE; }

// An item's place in the grid. Each 32 take 4 × 8 places, in a zigzag that lets neighbours share
// their reads of local memory.
INLINE int2 place_in_grid(void) {
  const uint lane = get_local_id(0) % 32, patch = get_local_id(0) % SLICE / 32;
  return (int2)(patch % (ACROSS / 8) * 8 + lane / 2 % 8,
                patch / (ACROSS / 8) * 4 + lane / 16 * 2 + lane % 2);
}

// The items at one place of all slices add their sums. Each gets every SLICES-th quad, from that of
// its slice on, at the start of its own.
INLINE void add_slices(T4 sums[ITEM_QUADS], local T4* shares) {
  const int item = get_local_id(0), first = own_slice() * ITEMS + item % SLICE;
  UNROLLED for (int own = 0; own < OWN_QUADS; own++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int i = 0; i < SLICES; i++) shares[i * ITEMS + item] = sums[own * SLICES + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[own] = shares[first];
    UNROLLED for (int i = 1; i < SLICES; i++) sums[own] += shares[first + i * SLICE];
  }
}

// The columns and rows from an item's first quad to another. Distances add up for numbers that have no
// bit in common.
INLINE int2 distance_of(uint quad) {
  const uint i = quad / ROW_QUADS, j = quad % ROW_QUADS;
  return (int2)(j * ACROSS * 4, i / 4 * DOWN * 4 + i % 4);
}

// The column and the row of one of the quads that an item writes.
INLINE int2 corner_of(int own, int2 me) { return 4 * me + distance_of(own * SLICES + own_slice()); }

#define FEW (OWN_QUADS < 4 ? OWN_QUADS : 4)

// Only the simplest case gets code for each quad, since that takes long to compile. Registers cannot be
// indexed, so a loop writes the first quad and moves a few others up, and now and then all the rest.
INLINE void write_sums(const Result* out, int2 me, T4 sums[ITEM_QUADS]) {
  const bool whole = out->has_quads && out->rows == ROWS && out->columns == COLUMNS;
  if (NO_FORMULA && whole && out->beta == 0 && out->partial == 0) {
    const int2 first = corner_of(0, me);
    global U* const corner = out->data + out->corner.of[0] + first.y * out->down.of[0] + first.x;
    UNROLLED for (int own = 0; own < OWN_QUADS; own++) {
      const int2 at = distance_of(own * SLICES);
      store_formula(corner + at.y * out->down.of[0] + at.x, out->in, out->alpha * sums[own], 0);
    }
    return;
  }
#pragma unroll 1
  for (int done = 0; done < OWN_QUADS; done += FEW) {
#pragma unroll 1
    for (int own = done; own < done + FEW; own++) {
      const int2 at = corner_of(own, me);
      write_up_to_4(out, at.y, at.x, sums[0]);
      UNROLLED for (int i = 1; i < FEW; i++) sums[i - 1] = sums[i];
    }
    UNROLLED for (int i = FEW; i < OWN_QUADS; i++) sums[i - FEW] = sums[i];
  }
}

GROUP(ITEMS) multiply_tiles(PARAMETERS) {
  local T4 memory[2 * BOTH_SLABS > SHARES ? 2 * BOTH_SLABS : SHARES];
  Tile tile = TILE_AT(get_group_id(0));
  const int2 me = place_in_grid();
  const int a_own = own_slice() * STEPS * PITCH(ROWS) + me.y;
  const int b_own = SLAB(ROWS) + own_slice() * STEPS * PITCH(COLUMNS) + me.x;
  T4 sums[ITEM_QUADS] = {0}, a_quads[CARRIED(ROWS)], b_quads[CARRIED(COLUMNS)];
  Factors factors[2];

  fetch(a_quads, &tile.a, ROWS, A_ALONG, tile.depth);
  fetch(b_quads, &tile.b, COLUMNS, B_ALONG, tile.depth);
  stash(memory, a_quads, ROWS, A_ALONG);
  stash(memory + SLAB(ROWS), b_quads, COLUMNS, B_ALONG);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_factors(&factors[0], memory + a_own, memory + b_own, 0);

  // Factors are read one step before they are used, also across the barrier.
  for (int left = tile.depth, now = 0; left > 0; left -= DEPTH) {
    fetch(a_quads, &tile.a, ROWS, A_ALONG, left - DEPTH);
    fetch(b_quads, &tile.b, COLUMNS, B_ALONG, left - DEPTH);
    UNROLLED for (int step = 1; step < STEPS; step++) {
      read_factors(&factors[step % 2], memory + now + a_own, memory + now + b_own, step);
      accumulate(sums, &factors[(step - 1) % 2]);
    }
    now ^= BOTH_SLABS;
    stash(memory + now, a_quads, ROWS, A_ALONG);
    stash(memory + now + SLAB(ROWS), b_quads, COLUMNS, B_ALONG);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_factors(&factors[0], memory + now + a_own, memory + now + b_own, 0);
    accumulate(sums, &factors[1]);
  }
  if (SLICES > 1) add_slices(sums, memory);

  // Finding the result's place only now leaves its registers to the loop above.
  const Tile finished = TILE_AT(get_group_id(0));
  write_sums(&finished.out, me, sums);
}
