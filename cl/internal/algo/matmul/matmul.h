// What all matrix products share. Operands hold ELEMENT, and sums are taken in T, which is the same
// or, for halves, float.
//
// An operand is seen as lines of k elements: the rows of a, and the columns of b. A task takes some
// lines of each, and makes their products with one another, which are a tile of the result. If
// there are too few tiles to fill the device, k is cut into parts. Tasks then write partial sums,
// which parts.cl adds in order, so that the result repeats exactly.
#pragma once
#include "result.h"

// A layout is the offset, then the strides between matrices, between lines and along a line.
// The lines of the result's views are their rows. Each part but the last is part_depth long.
#define LAYOUT_PARAMETER(view) , long4 layout_##view
#define PARAMETERS                                                                              \
  long tasks, global const ELEMENT *a, long4 a_layout, global const ELEMENT *b, long4 b_layout, \
      long m, long n, long k, long parts, long part_depth, global T *partial,                   \
      global const long *starts, T alpha, T beta,                                               \
      global U *out EACH_VIEW(LAYOUT_PARAMETER) INPUTS(AS_PARAMETER)

// Each argument costs a launch some time, so a kernel takes those as PACKED_PARAMETERS, and starts
// with UNPACK_PARAMETERS.
#define PACKED_PARAMETERS                                                                   \
  long tasks, global const ELEMENT *a, global const ELEMENT *b, long8 layouts, long8 sizes, \
      global T *partial, global const long *starts, VECTOR(T, 2) factors,                   \
      global U *out EACH_VIEW(LAYOUT_PARAMETER) INPUTS(AS_PARAMETER)
#define UNPACK_PARAMETERS                                                                       \
  const long4 a_layout = layouts.lo, b_layout = layouts.hi;                                     \
  const long m = sizes.s0, n = sizes.s1, k = sizes.s2, parts = sizes.s3, part_depth = sizes.s4; \
  const T alpha = factors.x, beta = factors.y

// Passes PARAMETERS on to a function that has the same.
#define LAYOUT_ARGUMENT(view) , layout_##view
#define ARGUMENTS                                                                            \
  tasks, a, a_layout, b, b_layout, m, n, k, parts, part_depth, partial, starts, alpha, beta, \
      out EACH_VIEW(LAYOUT_ARGUMENT) INPUTS(AS_ARGUMENT)

// A number of tasks. A GPU launches fewer than 2^31 groups, and divides 32 bits much faster
// than 64.
#if SERIAL || defined(TASKS_ARE_ITEMS)
typedef ulong Count;
#else
typedef uint Count;
#endif

// A task's share of a or b. Its lines are contiguous, or else side by side.
typedef struct {
  global const ELEMENT* data;
  long line_stride, depth_stride;
  int lines;
  bool aligned;  // load4 can read it, in the direction that is contiguous
} Operand;

typedef struct {
  Operand a, b;
  Result out;
  long top, left, first_step;
  int depth;
} TileTask;

// One element, and four from an index that is a multiple of four.
INLINE T load(global const ELEMENT* p, long i) { return READ(ELEMENT, p, i); }

INLINE T4 load4(global const ELEMENT* p, long i) {
  T x[4];
  READ_VECTOR(ELEMENT, x, p, i)
  return (T4)(x[0], x[1], x[2], x[3]);
}

// Four elements that are a stride apart, from any address. Only the first count exist, and the
// others are zero.
INLINE T4 load_up_to_4(global const ELEMENT* p, long stride, int count) {
  T4 v = 0;
  if (count > 0) v.x = load(p, 0);
  if (count > 1) v.y = load(p, stride);
  if (count > 2) v.z = load(p, 2 * stride);
  if (count > 3) v.w = load(p, 3 * stride);
  return v;
}

// The columns of the table of batch.cl. The result's views follow the operands.
enum { OF_A, OF_B, OF_VIEWS };

// Where an element lies. Its matrix starts by the layout's step, or by the table if there is one.
INLINE long offset_of(long4 layout, global const long* starts, int of, long matrix, long line,
                      long along) {
  const long start = starts != 0 ? starts[matrix * (OF_VIEWS + VIEWS) + of] : matrix * layout.y;
  return layout.x + start + line * layout.z + along * layout.w;
}

INLINE Operand operand_at(global const ELEMENT* data, long4 layout, long offset, int lines) {
  const long pitch = layout.w == 1 ? layout.z : layout.w;
  const Operand x = {data + offset, layout.z, layout.w, lines, ((offset | pitch) & 3) == 0};
  return x;
}

// At most rows × columns of one matrix of the result, from a row and a column on.
INLINE Result result_at(long matrix, long row, long column, int rows, int columns, PARAMETERS) {
  const Inputs in = {INPUTS(AS_NAME)};
  Result result = {out, in};
#define LOCATE(view)                                                                               \
  result.corner.of[view] = offset_of(layout_##view, starts, OF_VIEWS + view, matrix, row, column); \
  result.down.of[view] = layout_##view.z;                                                          \
  result.across.of[view] = layout_##view.w;
  EACH_VIEW(LOCATE)
  result.alpha = alpha;
  result.beta = beta;
  result.rows = min(m - row, (long)rows);
  result.columns = min(n - column, (long)columns);
  result.has_quads = lies_in_quads(&result);
  return result;
}

// a / b. A small task notices a division, and the usual product needs few of them.
INLINE Count whole_times(Count a, Count b) { return a < b ? 0 : b == 1 ? a : quotient(a, b); }

// The row and the column of a tile, counted in tiles. They are numbered down the columns of a band
// of so many rows, so that the tasks that run together find each other's lines in the cache.
INLINE long2 place_of_tile(Count tile, Count down, Count across, Count band) {
  if (across == 1) return (long2)(tile, 0);
  const Count top = whole_times(tile, across * band) * band, in_band = tile - top * across;
  const Count height = min(down - top, band),
              column = height == band ? in_band / band : in_band / height;
  return (long2)(top + in_band - column * height, column);
}

INLINE TileTask tile_at(Count task, int rows, int columns, Count band, PARAMETERS) {
  const Count down = (ulong)(m + rows - 1) / rows, across = (ulong)(n + columns - 1) / columns;
  const Count layer = whole_times(task, down * across), matrix = whole_times(layer, parts);
  const long2 place = place_of_tile(task - layer * down * across, down, across, band);
  const long row = place.x * rows, column = place.y * columns;
  const long start = (layer - matrix * (Count)parts) * part_depth;

  TileTask tile;
  tile.out = result_at(matrix, row, column, rows, columns, ARGUMENTS);
  tile.a =
      operand_at(a, a_layout, offset_of(a_layout, starts, OF_A, matrix, row, start), tile.out.rows);
  tile.b = operand_at(b, b_layout, offset_of(b_layout, starts, OF_B, matrix, column, start),
                      tile.out.columns);
  tile.top = row;
  tile.left = column;
  tile.first_step = start;
  tile.depth = min(k - start, part_depth);
  if (partial != 0) {
#if TURNED  // Its partial sums lie as the result does, and are for the share that is transposed
            // back.
    tile.out.partial_pitch = partial_pitch(m);
    tile.out.partial = partial + (layer * n + column) * partial_pitch(m) + row;
#else
    tile.out.partial_pitch = partial_pitch(n);
    tile.out.partial = partial + (layer * m + row) * partial_pitch(n) + column;
#endif
    tile.out.has_quads = true;
  }
  return tile;
}

// The tile of a task, in a function that has PARAMETERS. The host defines ROWS, COLUMNS and BAND.
#define TILE_AT(task) tile_at(task, ROWS, COLUMNS, BAND, ARGUMENTS)
