// The matrix product for CPUs. A work-item makes a tile of at most ROWS × COLUMNS sums, which it
// keeps in its own scratch memory, and walks along k in slabs of DEPTH.
//
// It copies each slab of both operands into the scratch, as T and in the order of their use, so
// that the innermost loop sees neither types, transposes nor edges. That loop keeps a patch of
// PATCH_ROWS × 2 vectors in registers.
//
// Fewer rows than that would not repay the copy of b. They read it in place, in longer slabs.
#include "matmul.h"

// The lanes of a vector register.
#if defined(__AVX512F__) && WIDTH(T) == 32
#define LANES 16
#elif defined(__AVX512F__) || WIDTH(T) == 32
#define LANES 8
#else
#define LANES 4
#endif
#define TV VECTOR(T, LANES)

#define PATCH_ROWS 6
#define PATCH_COLUMNS (2 * LANES)
#define THIN_DEPTH 1024

// A vector from any address.
#if WIDTH(ELEMENT) == 16
#define LOAD_VECTOR(p) VECTOR(vload_half, LANES)(0, p)
#else
typedef TV __attribute__((aligned(sizeof(T)))) Unaligned;
#define LOAD_VECTOR(p) (*(global const Unaligned*)(p))
#endif

// A work-item's scratch memory. The rows of a are A_PITCH apart, which is no power of two, so that
// a column of them spreads over the cache.
typedef struct {
  TV sums[ROWS][COLUMNS / LANES];
  TV b[COLUMNS / PATCH_COLUMNS][2 * DEPTH];
  TV a[ROWS * A_PITCH / LANES];
} Scratch;

// Copies count neighbours to places that are stride apart.
INLINE void spread(global T* to, int stride, global const ELEMENT* from, int count) {
  int i = 0;
  if (stride == 1) {
    for (; i + LANES <= count; i += LANES) *(global TV*)(to + i) = LOAD_VECTOR(from + i);
  }
  for (; i < count; i++) to[i * stride] = load(from, i);
}

// Copies a slab of x to a block with the given strides, in the order of x's memory.
INLINE void pack(global TV* block, int line_stride, int depth_stride, Operand x, int depth) {
  global T* to = (global T*)block;
  if (x.depth_stride == 1) {
    for (int i = 0; i < x.lines; i++) {
      spread(to + i * line_stride, depth_stride, x.data + i * x.line_stride, depth);
    }
  } else {
    for (int i = 0; i < depth; i++) {
      spread(to + i * depth_stride, line_stride, x.data + i * x.depth_stride, x.lines);
    }
  }
}

INLINE void clear(global TV* vectors, int count) {
  for (int i = 0; i < count; i++) vectors[i] = 0;
}

INLINE int round_up(int n, int unit) { return (n + unit - 1) / unit * unit; }

// Copies a slab of b, in panels as wide as a patch. Zeros fill the last.
INLINE void pack_panels(global Scratch* s, Operand b, int depth) {
  for (int panel = 0, left = b.lines; left > 0; panel++, left -= PATCH_COLUMNS) {
    b.lines = min(left, PATCH_COLUMNS);
    if (left < PATCH_COLUMNS) clear(s->b[panel], 2 * depth);
    pack(s->b[panel], 1, PATCH_COLUMNS, b, depth);
    b.data += b.lines * b.line_stride;
  }
}

INLINE void add_patch(global Scratch* s, int row, int panel, int depth) {
  TV sums[PATCH_ROWS][2] = {{0}};
  global const T* a = (global const T*)s->a + row * A_PITCH;
  for (int step = 0; step < depth; step++) {
    const TV left = s->b[panel][2 * step], right = s->b[panel][2 * step + 1];
    UNROLLED for (int i = 0; i < PATCH_ROWS; i++) {
      sums[i][0] += a[i * A_PITCH + step] * left;
      sums[i][1] += a[i * A_PITCH + step] * right;
    }
  }
  UNROLLED for (int i = 0; i < PATCH_ROWS; i++) {
    s->sums[row + i][2 * panel] += sums[i][0];
    s->sums[row + i][2 * panel + 1] += sums[i][1];
  }
}

// A panel of b stays in the nearest cache while the rows of a pass by. Zeros fill the last patch.
INLINE void add_patches(global Scratch* s, Operand a, Operand b, int depth) {
  pack(s->a, A_PITCH, 1, a, depth);
  clear(s->a + a.lines * A_PITCH / LANES,
        (round_up(a.lines, PATCH_ROWS) - a.lines) * A_PITCH / LANES);
  pack_panels(s, b, depth);
  for (int panel = 0; panel * PATCH_COLUMNS < b.lines; panel++) {
    for (int row = 0; row < a.lines; row += PATCH_ROWS) add_patch(s, row, panel, depth);
  }
}

INLINE T total_of(TV v) {
#if LANES == 16
  const T4 quad = (v.lo.lo + v.hi.lo) + (v.lo.hi + v.hi.hi);
#elif LANES == 8
  const T4 quad = v.lo + v.hi;
#else
  const T4 quad = v;
#endif
  return (quad.x + quad.z) + (quad.y + quad.w);
}

// For a few rows, and contiguous lines of b: a dot product for each sum.
INLINE void add_dots(global Scratch* s, Operand a, Operand b, int depth) {
  pack(s->a, THIN_DEPTH, 1, a, depth);
  for (int column = 0; column < b.lines; column++) {
    global const ELEMENT* y = b.data + column * b.line_stride;
    for (int row = 0; row < a.lines; row++) {
      global const TV* x = s->a + row * THIN_DEPTH / LANES;
      TV lanes = 0;
      int i = 0;
      for (; i + LANES <= depth; i += LANES) lanes += x[i / LANES] * LOAD_VECTOR(y + i);
      T sum = total_of(lanes);
      for (; i < depth; i++) sum += ((global const T*)x)[i] * load(y, i);
      ((global T*)s->sums[row])[column] += sum;
    }
  }
}

// Adds to each row of sums its multiples of count rows of b, from step on.
INLINE void add_rows(global Scratch* s, int rows, Operand b, int step, int count) {
  global const ELEMENT* y = b.data + step * b.depth_stride;
  for (int row = 0; row < rows; row++) {
    global const T* x = (global const T*)s->a + row * THIN_DEPTH + step;
    int j = 0;
    for (; j + LANES <= b.lines; j += LANES) {
      TV sums = 0;
      for (int i = 0; i < count; i++) sums += x[i] * LOAD_VECTOR(y + i * b.depth_stride + j);
      s->sums[row][j / LANES] += sums;
    }
    for (; j < b.lines; j++) {
      T sum = 0;
      for (int i = 0; i < count; i++) sum += x[i] * load(y, i * b.depth_stride + j);
      ((global T*)s->sums[row])[j] += sum;
    }
  }
}

// For a few rows, and lines of b side by side. Reading STREAMS rows of b at once hides their delay.
#define STREAMS 8
INLINE void add_multiples(global Scratch* s, Operand a, Operand b, int depth) {
  pack(s->a, THIN_DEPTH, 1, a, depth);
  for (int step = 0; step < depth; step += STREAMS) {
    add_rows(s, a.lines, b, step, min(depth - step, STREAMS));
  }
}

GROUP(ITEMS) multiply_tiles(PARAMETERS, global T* scratch) {
  FOR_EACH(task, tasks) {
    global Scratch* s = (global Scratch*)scratch + get_group_id(0);
    Tile tile = TILE_AT(task);
    const int rows = tile.a.lines, columns = tile.b.lines;
    const bool thin = rows < PATCH_ROWS;
    for (int row = 0; row < round_up(rows, PATCH_ROWS); row++) {
      clear(s->sums[row], round_up(columns, PATCH_COLUMNS) / LANES);
    }
    while (tile.depth > 0) {
      const int depth = min(tile.depth, thin ? THIN_DEPTH : DEPTH);
      if (!thin) {
        add_patches(s, tile.a, tile.b, depth);
      } else if (tile.b.depth_stride == 1) {
        add_dots(s, tile.a, tile.b, depth);
      } else {
        add_multiples(s, tile.a, tile.b, depth);
      }
      tile.a.data += depth * tile.a.depth_stride;
      tile.b.data += depth * tile.b.depth_stride;
      tile.depth -= depth;
    }
    for (int row = 0; row < rows; row++) {
      for (int j = 0; j < columns; j += 4) {
        write_up_to_4(&tile.out, row, j, ((global const T4*)s->sums[row])[j / 4]);
      }
    }
  }
}
