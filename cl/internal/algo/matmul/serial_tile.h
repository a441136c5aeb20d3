// A tile of several rows, made slab by slab.
//
// A slab of b is packed into panels, which stay in the second cache. The rows of a are packed a
// block at a time. A patch's rows stay in the first cache while all the panels pass by.
#pragma once
#include "serial_finish.h"
#include "serial_pack.h"
#include "serial_patch.h"

// Some steps of a tile.
typedef struct {
  Operand a, b;
  int depth;
  bool is_first, is_last;
} Slab;

INLINE Slab slab_at(const TileTask* tile, int step, int most) {
  const int left = tile->depth - step;
  Slab slab = {tile->a, tile->b, min(left, most), step == 0, left <= most};
  slab.a.data += step * slab.a.depth_stride;
  slab.b.data += step * slab.b.depth_stride;
  return slab;
}

// The lines of a slab's block that starts at a row.
INLINE Operand block_at(const Slab* slab, int row) {
  Operand a = slab->a;
  a.data += row * a.line_stride;
  a.lines = min(a.lines - row, BLOCK_ROWS);
  return a;
}

// The tile's place in the result, if sums can go there straight from registers. Otherwise null.
INLINE Outlet outlet_of(const Result* out) {
  Outlet to = {out->partial, out->partial_pitch, 1, 0};
  if (!out->partial && NO_FORMULA && WIDTH(U) == WIDTH(T) && out->across.of[0] == 1) {
    to.data = (global T*)(out->data + out->corner.of[0]);
    to.pitch = out->down.of[0];
    to.alpha = out->alpha;
    to.beta = out->beta;
  }
  return to;
}

// Finishes the sums that lie to the right of a corner of rows × columns, and those below it.
INLINE void finish_edges(const Result* out, Sums s, int rows, int columns) {
  const Sums right = {s.data + columns, s.pitch, s.row, columns, s.rows, s.columns - columns};
  const Sums below = {s.data + rows * s.pitch, s.pitch, s.row + rows, 0, s.rows - rows, columns};
  if (right.columns > 0) finish(out, &right);
  if (below.rows > 0 && below.columns > 0) finish(out, &below);
}

// Multiplies the packed block by all the panels, and meanwhile asks for two stretches of memory.
// After the last slab, whole patches go straight to the result if they can, and finish has the
// rest.
OUT_OF_LINE void multiply_block(const Scratch* scratch, const Slab* slab, const Sums* sums,
                                const Result* out, const Runs* next) {
  const Sums s = *sums;
  const Outlet result = outlet_of(out);
  const int direct_columns =
      slab->is_last && result.data ? s.columns - s.columns % PATCH_COLUMNS : 0;
  const int patches = units_in(s.rows, PATCH_ROWS) * units_in(s.columns, PATCH_COLUMNS);
  Wanted wanted = wanted_over(next[0], next[1], patches * units_in(max(slab->depth, 1), TURN));

  int whole_rows = 0;
  PLAIN_LOOP for (int row = 0, rows; row < s.rows; row += rows) {
    rows = patch_rows(s.rows - row);
    const bool is_whole = row + rows <= s.rows;
    if (is_whole) whole_rows += rows;
    Factors f = {scratch->block + row * A_PITCH, (global TV*)scratch->panels, slab->depth, 0,
                 s.pitch};
    PLAIN_LOOP for (int column = 0; column < s.columns; column += PATCH_COLUMNS) {
      Outlet to = {s.data + row * s.pitch + column, s.pitch, 1, 0};
      if (!slab->is_first) f.earlier = to.data;
      if (is_whole && column < direct_columns) {
        to = result;
        to.data += (s.row + row) * to.pitch + column;
      }
      if (rows == PATCH_ROWS) {
        multiply_patch(PATCH_ROWS, f, to, &wanted);
      } else {
        multiply_patch(SHORT_ROWS, f, to, &wanted);
      }
      f.panel += panel_size(f.depth) / LANES;
    }
  }
  if (slab->is_last) finish_edges(out, s, whole_rows, direct_columns);
}

// Each block asks for the one after it. The last few also ask for the next slab of b.
INLINE void multiply_slab(const Scratch* scratch, const Slab* slab, const Slab* next,
                          const Result* out) {
  pack_panels(scratch->panels, &slab->b, slab->depth);
  Runs next_b = runs_of(next->b, next->depth);
  PLAIN_LOOP for (int row = 0; row < slab->a.lines; row += BLOCK_ROWS) {
    const Operand a = block_at(slab, row);
    pack_block(scratch->block, &a, slab->depth);

    const int blocks_left = units_in(slab->a.lines - row, BLOCK_ROWS);
    Runs wanted[2];
    wanted[0] = blocks_left > 1 ? runs_of(block_at(slab, row + BLOCK_ROWS), slab->depth)
                                : runs_of(block_at(next, 0), next->depth);
    wanted[1] = take_runs(&next_b, blocks_left <= LAST_BLOCKS ? next_b.count / blocks_left : 0);

    // With one slab, no sums outlast their block, so all blocks use the same memory.
    const int kept_row = slab->is_first && slab->is_last ? 0 : row;
    global T* kept = scratch->sums + kept_row * scratch->pitch;
    const Sums sums = {kept, scratch->pitch, row, 0, a.lines, slab->b.lines};
    multiply_block(scratch, slab, &sums, out, wanted);
  }
}

// A tile of no depth still has a slab, which finishes it.
OUT_OF_LINE void multiply_tile(const TileTask* tile, const TileTask* next_tile,
                               const Scratch* scratch) {
  const int most = scratch->depth;
  PLAIN_LOOP for (int step = 0; step < max(tile->depth, 1); step += most) {
    const Slab slab = slab_at(tile, step, most);
    const Slab next = slab.is_last ? slab_at(next_tile, 0, most) : slab_at(tile, step + most, most);
    multiply_slab(scratch, &slab, &next, &tile->out);
  }
}
