// What the portable matrix products share.
//
// An operand is seen as lines of k elements: the rows of a, and the columns of b. A task takes some
// lines of each, and makes their products with one another, which are a tile of the result. If
// there are too few tiles to fill the device, k is cut into parts. Tasks then write partial sums,
// which add_parts adds in order, so that the result repeats exactly.
#pragma once
#include "elements.h"

// A layout is the offset, then the strides between matrices, between lines and along a line.
// The lines of out are its rows. Each part but the last is chunk long. If the product is turned, a
// and b have changed places.
#define PARAMETERS                                                                            \
  long tasks, global U *out, long4 out_layout, global const U *a, long4 a_layout,             \
      global const U *b, long4 b_layout, long m, long n, long k, T alpha, T beta, long parts, \
      long chunk, global T *partial, global const long *starts, int turned

// A task's share of a or b. Its lines are contiguous, or else side by side.
typedef struct {
  global const U* data;
  long line_stride, depth_stride;
  int lines;
  bool aligned;  // load4 can read it, in the direction that is contiguous
} Operand;

// Where a task's sums go.
typedef struct {
  global U* data;
  long row_stride, column_stride;
  T alpha, beta;
  bool aligned;
  global T* partial;  // null, unless k is cut; its rows are n apart
  long n;
} Result;

typedef struct {
  Operand a, b;
  Result out;
  int depth;
} Tile;

// The layout of one matrix of the batch.
INLINE long4 layout_of(long4 layout, long matrix, global const long* starts, int operand) {
  layout.x += start_of(matrix, layout.y, starts, operand);
  return layout;
}

INLINE long offset_of(long4 layout, long line, long along) {
  return layout.x + line * layout.z + along * layout.w;
}

INLINE Operand operand_at(global const U* data, long4 layout, long line, long start, int lines) {
  const long offset = offset_of(layout, line, start);
  const long pitch = layout.w == 1 ? layout.z : layout.w;
  const Operand x = {data + offset, layout.z, layout.w, lines, ((offset | pitch) & 3) == 0};
  return x;
}

INLINE Result result_at(global U* data, long4 layout, long row, long column, T alpha, T beta) {
  const long offset = offset_of(layout, row, column);
  const bool aligned = layout.w == 1 && ((offset | layout.z) & 3) == 0;
  const Result out = {data + offset, layout.z, layout.w, alpha, beta, aligned, 0, 0};
  return out;
}

// Tasks run down the result first, so that neighbours share the lines of b.
INLINE Tile tile_at(long task, int rows, int columns, PARAMETERS) {
  const long down = (m + rows - 1) / rows, across = (n + columns - 1) / columns;
  const long band = task / down, layer = band / across, matrix = layer / parts;
  const long row = (task - band * down) * rows, column = (band - layer * across) * columns;
  const long start = (layer - matrix * parts) * chunk;
  a_layout = layout_of(a_layout, matrix, starts, turned ? OF_B : OF_A);
  b_layout = layout_of(b_layout, matrix, starts, turned ? OF_A : OF_B);
  Tile tile;
  tile.a = operand_at(a, a_layout, row, start, min(m - row, (long)rows));
  tile.b = operand_at(b, b_layout, column, start, min(n - column, (long)columns));
  tile.out =
      result_at(out, layout_of(out_layout, matrix, starts, OF_OUT), row, column, alpha, beta);
  tile.depth = min(k - start, chunk);
  if (parts > 1) {
    tile.out.partial = partial + (layer * m + row) * n + column;
    tile.out.n = n;
    tile.out.aligned = false;
  }
  return tile;
}

// The tile of a task, in a kernel that takes PARAMETERS.
#define TILE_AT(task, rows, columns)                                                             \
  tile_at(task, rows, columns, tasks, out, out_layout, a, a_layout, b, b_layout, m, n, k, alpha, \
          beta, parts, chunk, partial, starts, turned)

// Four neighbours from any address. Only the first count exist, and the others are zero.
INLINE T4 load_up_to_4(global const U* p, long i, int count) {
  T4 v = 0;
  if (count > 0) v.x = load(p, i);
  if (count > 1) v.y = load(p, i + 1);
  if (count > 2) v.z = load(p, i + 2);
  if (count > 3) v.w = load(p, i + 3);
  return v;
}

INLINE void write_sum(const Result* out, int row, int column, T sum) {
  const long i = row * out->row_stride + column * out->column_stride;
  if (out->partial) {
    out->partial[row * out->n + column] = sum;
  } else {
    store(out->data, i, out->alpha * sum + (out->beta == 0 ? 0 : out->beta * load(out->data, i)));
  }
}

// Writes the first count, at most, of four sums in a row. column is a multiple of four.
INLINE void write_up_to_4(const Result* out, int row, int column, T4 sums, int count) {
  if (out->aligned && count >= 4) {
    const long i = row * out->row_stride + column;
    sums *= out->alpha;
    if (out->beta != 0) sums += out->beta * load4(out->data, i);
    store4(out->data, i, sums);
    return;
  }
#pragma unroll 1
  for (int j = 0; j < min(count, 4); j++, sums = sums.yzwx) write_sum(out, row, column + j, sums.x);
}
