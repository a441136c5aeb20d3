// Reduces a chunk of a band of lines, tile by tile. Each element of a tile has a running result of
// its own, however narrow the band, and the rows of those are folded at the end.
#pragma once
#include "op.h"
#include "pass.h"
#include "reduce_runs.h"

// Any and All take the greatest or the least of some truth values, which fit in bytes.
#if TRUTH_VALUES
#define KEPT uchar
#define STRETCH_LOOP VECTOR_LOOP_OF(STRETCH)
INLINE uchar combine_kept(uchar a, uchar b) { return combine(0, 1) ? a | b : a & b; }
#else
#define KEPT T
#define STRETCH_LOOP LOOP_OF_64
#define combine_kept combine
#endif
#define KEEP(x) x
#include "tile.h"

OUT_OF_LINE void combine_all(KEPT* RESTRICT into, const KEPT* RESTRICT values, long count) {
  VECTOR_LOOP for (long i = 0; i < count; i++) into[i] = combine_kept(into[i], values[i]);
}

// Combines all rows into the first, in a tree.
INLINE void fold_rows(KEPT* values, int width, int rows) {
  PLAIN_LOOP while (rows > 1) {
    const int folded = rows / 2;
    rows -= folded;
    combine_all(values, values + rows * width, folded * width);
  }
}

// So few steps lose almost nothing, so only their result is added with compensation.
#define PLAIN_STEPS 8

// Combines the rows of a tile where they lie. They are dense, and at least a stretch long.
INLINE void fold_in_place(KEPT* RESTRICT values, Inputs in, Tile tile) {
  PLAIN_LOOP for (int next = 0; next < tile.width; next += STRETCH) {
    const long first = min(next, tile.width - STRETCH);  // the last stretch may overlap another
    KEPT* const stretch = values + first;
    STRETCH_LOOP for (long j = 0; j < STRETCH; j++) stretch[j] = identity();
    Place at = moved(tile.at, unit_step(), first);
    PLAIN_LOOP for (int row = 0; row < tile.rows; row++, at = moved(at, tile.down, 1)) {
      fetch_inputs(in, moved(at, tile.ahead, 1), STRETCH);
      STRETCH_LOOP for (long j = 0; j < STRETCH; j++) {
        stretch[j] = combine_kept(stretch[j], formula_at(in, at, unit_step(), j));
      }
    }
  }
}

// The running results. Only the first count of them have taken anything.
typedef struct {
  KEPT totals[TILE] ALIGNED;
  T errors[COMPENSATED ? TILE : 1] ALIGNED;
  int count;
} Running;

INLINE void take_tile(Running* RESTRICT r, const KEPT* RESTRICT values, int width, int rows) {
  const int count = COMMUTATIVE ? width * rows : width;
  VECTOR_LOOP for (long i = r->count; i < count; i++) {
    r->totals[i] = identity();
    if (COMPENSATED) r->errors[i] = 0;
  }
  r->count = max(r->count, count);
#if COMPENSATED
  VECTOR_LOOP for (long i = 0; i < count; i++) accumulate(r->totals + i, r->errors + i, values[i]);
#else
  PLAIN_LOOP for (int i = 0; i < width * rows; i += count)
      combine_all(r->totals, values + i, count);
#endif
}

INLINE void settle_all(Running* r) {
#if COMPENSATED
  VECTOR_LOOP for (long i = 0; i < r->count; i++) {
    r->totals[i] = settled(r->totals[i], r->errors[i]);
  }
#endif
}

// A sum starts at +0, also where one tile is all of it.
INLINE T finished(T x) { return COMPENSATED ? identity() + x : x; }

INLINE void reduce_tiles(global T* out, Inputs in, const Walk* walk, Chunk c, int line_axes,
                         int lines) {
  // A single line with short runs has those as its rows, so that its tiles are not mostly empty.
  const long run = walk->sizes[0];
  const bool by_runs = COMMUTATIVE && lines == 1 && line_axes > 1 && run <= TILE / 2 &&
                       c.start % run == 0 && c.end % run == 0;
  const int axis = by_runs ? 1 : 0, width = by_runs ? run : lines;
  const long end = by_runs ? quotient(c.end, width) : c.end, size = walk->sizes[axis];
  const long start = by_runs ? quotient(c.start, width) : c.start;
  const Place next_line = step_along(walk, line_axes % MAX_AXES);

  Tile tile = {c.line, by_runs ? step_along(walk, 0) : next_line, step_along(walk, axis)};
  const bool in_place = !PREFERS_TILES && width >= STRETCH && is_unit(tile.step, 1);
  const int most_rows = in_place ? PLAIN_STEPS : (uint)TILE / width;
  tile.ahead = size > most_rows ? times(tile.down, most_rows) : times(next_line, lines);
  tile.width = width;
  Copies copies;
  forget_copies(&copies);
  KEPT values[TILE] ALIGNED;
  Running running;
  running.count = 0;
  bool is_one_tile = false;
  int rows = 0;  // of values
  PLAIN_LOOP for (long turn = start; turn < end; turn += tile.rows) {
    const long in_run = turn < size ? turn : turn - quotient(turn, size) * size;
    tile.at = seek(walk, c.line, axis, line_axes, turn);
    tile.rows = min(min(end - turn, size - in_run), (long)most_rows);
    if (in_place) {
      fold_in_place(values, in, tile);
    } else {
      formula_tile(values, &copies, in, tile, false);
    }
    rows = in_place ? 1 : tile.rows;
    is_one_tile = COMMUTATIVE && tile.rows == end - start;
    if (!is_one_tile) take_tile(&running, values, width, rows);
  }
  settle_all(&running);

  KEPT* results = is_one_tile ? values : running.totals;
  const int count = is_one_tile ? width * rows : running.count;
  fold_rows(results, lines, (uint)count / lines);
  if (count > 0 && next_line.of[0] == 1) {
    VECTOR_LOOP for (long j = 0; j < lines; j++) out[c.result + j] = finished(results[j]);
    return;
  }
  PLAIN_LOOP for (int j = 0; j < lines; j++) {
    out[c.result + j * next_line.of[0]] = count > 0 ? finished(results[j]) : identity();
  }
}
