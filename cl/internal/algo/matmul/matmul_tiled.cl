// The matrix product for GPUs. A group makes a tile of ROWS × COLUMNS sums, and each of its items
// keeps ITEM_ROWS × ITEM_COLUMNS of them in registers.
//
// The group walks along k in slabs of DEPTH. Local memory holds two slabs of each operand, with the
// lines side by side. While the items multiply one, the next is on its way from global memory, so
// a slab costs one barrier. Everything moves in quads: vectors of four elements.
//
// A_ALONG and B_ALONG say whether an operand's lines are contiguous in global memory.
#include "matmul.h"

// A slab takes 32 bytes of each line, which is the least that memory delivers.
#define DEPTH (256 / WIDTH(T))

// The items form a grid of DOWN × ACROSS. Quads are dealt to them in turn, in both directions.
#define DOWN (ROWS / ITEM_ROWS)
#define ACROSS (ITEMS / DOWN)
#define ITEM_COLUMNS (COLUMNS / ACROSS)

// The quads of a slab, and how many each item carries to local memory.
#define QUADS(lines) ((lines)*DEPTH / 4)
#define CARRIED(lines) ((QUADS(lines) + ITEMS - 1) / ITEMS)

// In local memory, a spare quad after each step of k spreads transposing writes over the banks.
#define PITCH(lines) ((lines) / 4 + 1)
#define SLAB(lines) (DEPTH * PITCH(lines))

// The place in a slab of an item's i-th quad. Neighbouring items follow global memory.
typedef struct {
  int line, step;
  bool exists;
} Place;

INLINE Place place_of(int i, int lines, bool along) {
  const uint quad = i * ITEMS + get_local_id(0), width = (along ? DEPTH : lines) / 4;
  const int major = quad / width, minor = quad % width * 4;
  const Place place = {along ? major : minor, along ? minor : major,
                       QUADS(lines) % ITEMS == 0 || quad < QUADS(lines)};
  return place;
}

// Reads an item's quads of the next slab, of which left steps exist, and moves x past it.
// Steps that do not exist are zero. Lines that do not exist may hold anything.
INLINE void fetch(T4* quads, Operand* x, int lines, bool along, int left) {
  const long line_stride = along ? x->line_stride : 1, depth_stride = along ? 1 : x->depth_stride;
  if (x->aligned && (along || x->lines % 4 == 0) && left >= DEPTH) {
    UNROLLED for (int i = 0; i < CARRIED(lines); i++) {
      const Place p = place_of(i, lines, along);
      const int line = min(p.line, x->lines - (along ? 1 : 4));
      if (p.exists) quads[i] = load4(x->data, line * line_stride + p.step * depth_stride);
    }
  } else {
    UNROLLED for (int i = 0; i < CARRIED(lines); i++) {
      const Place p = place_of(i, lines, along);
      const int steps = left - p.step, others = x->lines - p.line;
      const int count = along ? (others > 0 ? steps : 0) : (steps > 0 ? others : 0);
      if (p.exists) {
        quads[i] = load_up_to_4(x->data, p.line * line_stride + p.step * depth_stride, count);
      }
    }
  }
  x->data += DEPTH * depth_stride;
}

// Puts what fetch has read into a slab of local memory.
INLINE void stash(local T4* slab, const T4* quads, int lines, bool along) {
  UNROLLED for (int i = 0; i < CARRIED(lines); i++) {
    const Place p = place_of(i, lines, along);
    if (p.exists && along) {
      local T* first = (local T*)(slab + p.step * PITCH(lines)) + p.line;
      first[0] = quads[i].x;
      first[4 * PITCH(lines)] = quads[i].y;
      first[8 * PITCH(lines)] = quads[i].z;
      first[12 * PITCH(lines)] = quads[i].w;
    } else if (p.exists) {
      slab[p.step * PITCH(lines) + p.line / 4] = quads[i];
    }
  }
}

// What an item multiplies at one step of k.
typedef struct {
  T4 a[ITEM_ROWS / 4], b[ITEM_COLUMNS / 4];
} Factors;

INLINE void read_factors(Factors* f, local const T4* a, local const T4* b, int step) {
  UNROLLED for (int i = 0; i < ITEM_ROWS / 4; i++) f->a[i] = a[step * PITCH(ROWS) + i * DOWN];
  UNROLLED for (int j = 0; j < ITEM_COLUMNS / 4; j++) {
    f->b[j] = b[step * PITCH(COLUMNS) + j * ACROSS];
  }
}

INLINE void accumulate(T4 sums[ITEM_ROWS][ITEM_COLUMNS / 4], const Factors* f) {
  UNROLLED for (int i = 0; i < ITEM_ROWS / 4; i++) {
    UNROLLED for (int j = 0; j < ITEM_COLUMNS / 4; j++) {
      sums[4 * i][j] += f->a[i].x * f->b[j];
      sums[4 * i + 1][j] += f->a[i].y * f->b[j];
      sums[4 * i + 2][j] += f->a[i].z * f->b[j];
      sums[4 * i + 3][j] += f->a[i].w * f->b[j];
    }
  }
}

// An item's place in the grid. Each 32 take 4 × 8 places, in a zigzag that lets neighbours share
// their reads of local memory.
INLINE int2 place_in_grid(void) {
  const uint lane = get_local_id(0) % 32, patch = get_local_id(0) / 32;
  return (int2)(patch % (ACROSS / 8) * 8 + lane / 2 % 8,
                patch / (ACROSS / 8) * 4 + lane / 16 * 2 + lane % 2);
}

#ifndef ROWS_AT_ONCE
#define ROWS_AT_ONCE 1
#endif

// Registers cannot be indexed, so each turn writes the first rows and moves the others up. Writing
// all rows at once is a little faster, and takes four times as long to compile.
INLINE void write_sums(const Tile* tile, int2 me, T4 sums[ITEM_ROWS][ITEM_COLUMNS / 4]) {
#pragma unroll 1
  for (int done = 0; done < ITEM_ROWS; done += ROWS_AT_ONCE) {
    UNROLLED for (int i = 0; i < ROWS_AT_ONCE; i++) {
      const int row = ((done + i) / 4 * DOWN + me.y) * 4 + (done + i) % 4;
      UNROLLED for (int j = 0; j < ITEM_COLUMNS / 4; j++) {
        const int column = (j * ACROSS + me.x) * 4;
        const int count = row < tile->a.lines ? tile->b.lines - column : 0;
        write_up_to_4(&tile->out, row, column, sums[i][j], count);
      }
    }
    UNROLLED for (int i = ROWS_AT_ONCE; i < ITEM_ROWS; i++) {
      UNROLLED for (int j = 0; j < ITEM_COLUMNS / 4; j++) sums[i - ROWS_AT_ONCE][j] = sums[i][j];
    }
  }
}

GROUP(ITEMS) multiply_tiles(PARAMETERS) {
  local T4 a_slabs[2][SLAB(ROWS)], b_slabs[2][SLAB(COLUMNS)];
  Tile tile = TILE_AT(get_group_id(0), ROWS, COLUMNS);
  const int2 me = place_in_grid();
  T4 sums[ITEM_ROWS][ITEM_COLUMNS / 4] = {{0}}, a_quads[CARRIED(ROWS)], b_quads[CARRIED(COLUMNS)];
  Factors factors[2];

  fetch(a_quads, &tile.a, ROWS, A_ALONG, tile.depth);
  fetch(b_quads, &tile.b, COLUMNS, B_ALONG, tile.depth);
  stash(a_slabs[0], a_quads, ROWS, A_ALONG);
  stash(b_slabs[0], b_quads, COLUMNS, B_ALONG);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_factors(&factors[0], a_slabs[0] + me.y, b_slabs[0] + me.x, 0);

  // Factors are read one step before they are used, also across the barrier.
  for (int left = tile.depth, now = 0; left > 0; left -= DEPTH) {
    fetch(a_quads, &tile.a, ROWS, A_ALONG, left - DEPTH);
    fetch(b_quads, &tile.b, COLUMNS, B_ALONG, left - DEPTH);
    UNROLLED for (int step = 1; step < DEPTH; step++) {
      read_factors(&factors[step % 2], a_slabs[now] + me.y, b_slabs[now] + me.x, step);
      accumulate(sums, &factors[(step - 1) % 2]);
    }
    now ^= 1;
    stash(a_slabs[now], a_quads, ROWS, A_ALONG);
    stash(b_slabs[now], b_quads, COLUMNS, B_ALONG);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_factors(&factors[0], a_slabs[now] + me.y, b_slabs[now] + me.x, 0);
    accumulate(sums, &factors[1]);
  }

  // Finding the result's place only now leaves its registers to the loop above.
  const Tile finished = TILE_AT(get_group_id(0), ROWS, COLUMNS);
  write_sums(&finished, me, sums);
}
