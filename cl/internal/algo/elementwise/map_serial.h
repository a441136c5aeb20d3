// The kernels of map.cl for CPUs. Dense arrays take one plain loop, unless their formula gains from
// tiles. Views go tile by tile; see serial.go.
#pragma once
#include "store.h"

// A tile's floats become halves in a step of their own.
#if IS_HALF(U)
#define KEPT REAL
#if defined(POCL_DEVICE_ADDRESS_BITS) && WIDTH(REAL) == 32
// PoCL sets all the bits of a NaN that it converts alone, but not of one in a vector.
#define KEEP(x) (x == x ? (float)x : as_float(as_int((float)x) | INT_MAX))
#else
#define KEEP(x) (REAL)(x)
#endif
#else
#define KEPT STORED(U)
#define KEEP(x) CONVERT(T, U, x)
#endif
#include "tile.h"

INLINE void store_patch(global RAW(U) * array, const RAW(U) * tile, Patch p) {
  if (FAST_COPIES && p.step == 1 && p.width >= SPAN) {
    COPY_SPANS(INTO_ARRAY, U, tile, array, p)
  } else {
    COPY_ELEMENTS(INTO_ARRAY, tile, array, p)
  }
}

INLINE void map_tile(global STORED(U) * out, Copies* copies, Inputs in, Tile tile, bool dense) {
  KEPT results[TILE] ALIGNED;
  formula_tile(results, copies, in, tile, dense);
  const Patch patch = joined(patch_of(tile, 0));
#if IS_HALF(U)
  ushort halves[TILE] ALIGNED;
  PLAIN_LOOP for (int i = 0; i < tile.width * tile.rows; i += SPAN) {
    vstore_half16_rte(*(VECTOR(REAL, 16)*)(results + i), 0, (half*)halves + i);
  }
  store_patch((global ushort*)out + tile.at.of[0], halves, patch);
#else
  store_patch(out + tile.at.of[0], results, patch);
#endif
}

#define ALWAYS_TILES (PREFERS_TILES || IS_HALF(U))
#define DENSE_TILE (TILE < STREAM_TILE ? TILE : STREAM_TILE)

// Takes count elements of dense arrays, from a place on.
OUT_OF_LINE void map_run(global STORED(U) * out, const Inputs* inputs, const Place* start,
                         long count) {
  const Inputs in = *inputs;
  const Place step = unit_step(), at = *start;
#if ALWAYS_TILES
  Copies copies;
  PLAIN_LOOP for (long i = 0; i < count; i += DENSE_TILE) {
    const Tile tile = {moved(at, step, i),
                       step,
                       step,
                       times(step, FETCH_DISTANCE),
                       min((long)DENSE_TILE, count - i),
                       1};
    map_tile(out, &copies, in, tile, true);
  }
#else
  // A span is read before it is written, so this is vector code also where out is an input.
  long i = 0;
  PLAIN_LOOP for (; i + SPAN <= count; i += SPAN) {
    T results[SPAN];
    VECTOR_LOOP for (long j = 0; j < SPAN; j++) results[j] = formula_at(in, at, step, i + j);
    VECTOR_LOOP for (long j = 0; j < SPAN; j++) store(out, at.of[0] + i + j, results[j]);
  }
  PLAIN_LOOP for (; i < count; i++) store(out, at.of[0] + i, formula_at(in, at, step, i));
#endif
}

// A tile whose rows are dense and this long is computed where it lies.
#define LONG_ROW 64
INLINE void map_rows(global STORED(U) * out, const Inputs* inputs, Tile tile) {
  PLAIN_LOOP for (int row = 0; row < tile.rows; row++) {
    const Place start = moved(tile.at, tile.down, row);
    map_run(out, inputs, &start, tile.width);
  }
}

// Where a tile is a whole plane, it may be small, so memory is fetched a few planes early.
#define PLANES_AHEAD 4

// Cuts the first two axes of a walk into tiles of width by rows, and takes count of them from first
// on. They are numbered along axis 0, then along axis 1, and then by their planes.
OUT_OF_LINE void map_tiles(global STORED(U) * out, const Inputs* inputs, const Walk* walk,
                           int width, int rows, long first, long count) {
  const Inputs in = *inputs;
  const Place step = step_along(walk, 0), down = step_along(walk, 1);
  const long across = quotient(walk->sizes[0] + width - 1, width);
  const long bands = quotient(walk->sizes[1] + rows - 1, rows);
  Place ahead = across > 1 ? times(step, width) : times(down, rows);
  if (across == 1 && bands == 1) ahead = times(step_along(walk, 2), PLANES_AHEAD);

  const long band = quotient(first, across);
  long plane = quotient(band, bands);
  long row = (band - plane * bands) * rows;
  long column = (first - band * across) * width;
  const bool in_place = FAST_COPIES && !ALWAYS_TILES && is_unit(step, 0) && width >= LONG_ROW;
  Copies copies;
  forget_copies(&copies);
  PLAIN_LOOP for (; count > 0; plane++, row = 0) {
    const Place corner = seek(walk, walk->start, 2, walk->rank, plane);
    PLAIN_LOOP for (; count > 0 && row < walk->sizes[1]; count--) {
      Tile tile = {moved(moved(corner, down, row), step, column), step, down, ahead};
      tile.width = min((long)width, walk->sizes[0] - column);
      tile.rows = min((long)rows, walk->sizes[1] - row);
      if (in_place) {
        map_rows(out, inputs, tile);
      } else {
        map_tile(out, &copies, in, tile, false);
      }
      column += width;
      if (column >= walk->sizes[0]) {
        column = 0;
        row += rows;
      }
    }
  }
}

// A work-item takes RUN consecutive elements.
GROUP(1)
map_packed(long n EACH_VIEW(OFFSET_PARAMETER), global STORED(U) * out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const Inputs in = {INPUTS(AS_NAME)};
    const long count = min((long)RUN, n - task * RUN);
    const Place first = OFFSETS, at = moved(first, unit_step(), task * RUN);
    map_run(out, &in, &at, count);
  }
}

// A work-item takes share consecutive tiles.
GROUP(1)
map_strided(long tasks, long tiles, long share, int width, int rows, WALK_PARAMETERS,
            global STORED(U) * out INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, tasks) {
    const Inputs in = {INPUTS(AS_NAME)};
    const Walk walk = WALK;
    map_tiles(out, &in, &walk, width, rows, task * share, min(share, tiles - task * share));
  }
}
