// A tile of many rows, made in patches of sums that stay in registers for a whole slab.
//
// A slab of b is packed into panels, which stay in the second cache. The rows of a are packed a
// block at a time. A patch's rows stay in the first cache while all the panels pass by.
#pragma once
#include "serial_finish.h"
#include "serial_pack.h"

// The least rows that keep the arithmetic busy. Such patches take the end of a block.
#define SHORT_ROWS 4

// Where a patch's sums go: each becomes alpha times itself, plus beta times what is there.
typedef struct {
  global T* data;
  long pitch;
  T alpha, beta;
} Outlet;

// Multiplies a constant count of packed rows by a panel, and adds the earlier slabs' sums, if any.
INLINE void multiply_patch(int rows, global const T* a, global const TV* panel, int depth,
                           global const T* earlier, int pitch, Outlet to) {
  TV sums[PATCH_ROWS][2];
#define FOR_SUMS(i, j) FOR_FIRST(i, rows, PATCH_ROWS) UNROLLED for (int j = 0; j < 2; j++)
  FOR_SUMS(i, j) sums[i][j] = 0;
  FOR_FIRST(i, rows, PATCH_ROWS) {
    FETCH_ALL(to.data + i * to.pitch, PATCH_COLUMNS);
    FETCH(to.data + i * to.pitch + PATCH_COLUMNS - 1);
    if (earlier) FETCH_ALL(earlier + i * pitch, PATCH_COLUMNS);
  }
  PRAGMA(unroll 4) for (long step = 0; step < depth; step++) {
    FOR_SUMS(i, j) sums[i][j] += a[i * A_PITCH + step] * panel[2 * step + j];
  }
  if (earlier) {
    FOR_SUMS(i, j) sums[i][j] += ((global const TV*)(earlier + i * pitch))[j];
  }
  FOR_SUMS(i, j) sums[i][j] *= to.alpha;
  if (to.beta != 0) {
    FOR_SUMS(i, j) sums[i][j] += to.beta * GET(T, LANES, to.data + i * to.pitch + j * LANES);
  }
  FOR_SUMS(i, j) PUT(T, LANES, to.data + i * to.pitch + j * LANES, sums[i][j]);
#undef FOR_SUMS
}

// Memory that is asked for a little at a time, between patches, so that it arrives while they run.
typedef struct {
  Runs runs;
  int at;     // in the first of the runs
  int share;  // the lines of the cache to ask for at once
} Wanted;

INLINE Wanted wanted_over(Runs runs, int patches) {
  runs.length += PER_CACHE_LINE - 1;  // a run may start anywhere in a line
  const int lines = runs.count * (runs.length / PER_CACHE_LINE + 1);
  const Wanted wanted = {runs, 0, lines / patches + 1};
  return wanted;
}

INLINE void fetch_share(Wanted* w) {
  PLAIN_LOOP for (int i = 0; i < w->share && w->runs.count > 0; i++) {
    FETCH(w->runs.data + w->at);
    w->at += PER_CACHE_LINE;
    if (w->at >= w->runs.length) {
      w->at = 0;
      w->runs.data += w->runs.pitch;
      w->runs.count--;
    }
  }
}

// The tile's place in the result, if sums can go there straight from registers. Otherwise null.
INLINE Outlet outlet_of(const Result* out) {
  const bool as_they_are = NO_FORMULA && WIDTH(U) == WIDTH(T) && out->across.of[0] == 1;
  const Outlet partial = {out->partial, out->partial_pitch, 1, 0};
  const Outlet result = {(global T*)(out->data + out->corner.of[0]), out->down.of[0], out->alpha,
                         out->beta};
  const Outlet none = {0};
  return out->partial ? partial : as_they_are ? result : none;
}

// A work-item's scratch memory, and what it holds of the current slab.
typedef struct {
  global T *block, *panels;
  int depth;
  bool is_first, is_last;
} Slab;

// Multiplies the packed block by all the panels. After the last slab, it finishes the sums.
OUT_OF_LINE void multiply_block(const Slab* given, const Sums* sums, const Result* out,
                                Runs* next) {
  const Slab slab = *given;
  const Sums s = *sums;
  const Outlet result = outlet_of(out);
  const int patches = (s.rows / PATCH_ROWS) * (s.columns / PATCH_COLUMNS);
  Wanted wanted = wanted_over(*next, max(patches, 1));
  int rows;
  PLAIN_LOOP for (int row = 0; row < s.rows; row += rows) {
    const int left = s.rows - row;
    rows = left >= PATCH_ROWS && left != 2 * SHORT_ROWS ? PATCH_ROWS : SHORT_ROWS;
    const bool is_direct = slab.is_last && result.data && rows <= left;
    const int direct = is_direct ? s.columns / PATCH_COLUMNS * PATCH_COLUMNS : 0;
    global const T* a = slab.block + row * A_PITCH;
    global const T* panel = slab.panels;
    global T* kept = s.data + row * s.pitch;
    PLAIN_LOOP for (int column = 0; column < s.columns; column += PATCH_COLUMNS) {
      Outlet to = {kept + column, s.pitch, 1, 0};
      if (column < direct) {
        to = result;
        to.data += (s.row + row) * to.pitch + column;
      }
      global const T* earlier = slab.is_first ? 0 : kept + column;
      fetch_share(&wanted);
      if (rows == PATCH_ROWS) {
        multiply_patch(PATCH_ROWS, a, (global const TV*)panel, slab.depth, earlier, s.pitch, to);
      } else {
        multiply_patch(SHORT_ROWS, a, (global const TV*)panel, slab.depth, earlier, s.pitch, to);
      }
      panel += panel_size(slab.depth);
    }
    if (slab.is_last && direct < s.columns) {
      const Sums rest = {kept + direct, s.pitch,         s.row + row,
                         direct,        min(rows, left), s.columns - direct};
      finish(out, &rest);
    }
  }
}

INLINE Operand block_of(Operand a, int row, int step) {
  a.data += row * a.line_stride + step * a.depth_stride;
  a.lines = min(a.lines - row, BLOCK_ROWS);
  return a;
}

OUT_OF_LINE void multiply_in_patches(const Tile* tile, const Scratch* scratch) {
  const int rows = tile->a.lines;
  Slab slab = {scratch->a, scratch->b};
  Operand b = tile->b;
  PLAIN_LOOP for (int step = 0; !slab.is_last; step += slab.depth) {
    slab.depth = min(tile->depth - step, scratch->depth);
    slab.is_first = step == 0;
    slab.is_last = step + slab.depth == tile->depth;
    pack_panels(slab.panels, &b, slab.depth);
    b.data += slab.depth * b.depth_stride;

    PLAIN_LOOP for (int row = 0; row < rows; row += BLOCK_ROWS) {
      const Operand a = block_of(tile->a, row, step);
      pack_rows(slab.block, A_PITCH, &a, slab.depth);
      // Zeros fill the last patch.
      PLAIN_LOOP for (int i = a.lines; i < a.lines + SHORT_ROWS - 1 && a.lines < BLOCK_ROWS; i++) {
        clear(slab.block + i * A_PITCH, slab.depth);
      }

      const bool is_bottom = row + BLOCK_ROWS >= rows;
      Runs next = runs_of(is_bottom ? block_of(tile->a, 0, step + slab.depth)
                                    : block_of(tile->a, row + BLOCK_ROWS, step),
                          slab.depth);
      if (is_bottom && slab.is_last) next.count = 0;

      // With one slab, no sums outlast their block, so all blocks use the same memory.
      const int kept_row = slab.is_first && slab.is_last ? 0 : row;
      const Sums sums = {
          scratch->sums + kept_row * scratch->pitch, scratch->pitch, row, 0, a.lines, b.lines};
      multiply_block(&slab, &sums, &tile->out, &next);
    }
  }
}
