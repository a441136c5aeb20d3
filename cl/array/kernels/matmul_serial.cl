// The matrix product for CPUs. A work-item makes a tile of at most ROWS × COLUMNS sums, which it
// keeps in its own scratch memory, and walks along k in slabs of DEPTH.
//
// It copies each slab of both operands into the scratch, as T and in the order of their use, so
// that the innermost loop sees neither types, transposes nor edges. That loop keeps a patch of
// PATCH_ROWS × 2 vectors in registers. A few rows would not repay the copy, and read b in place.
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

// A vector from any address.
#if WIDTH(U) == 16
#define LOAD_VECTOR(p) VECTOR(vload_half, LANES)(0, p)
#else
typedef TV __attribute__((aligned(sizeof(T)))) Unaligned;
#define LOAD_VECTOR(p) (*(global const Unaligned*)(p))
#endif

// A work-item's scratch memory.
typedef struct {
  TV sums[ROWS][COLUMNS / LANES];
  TV b[COLUMNS / PATCH_COLUMNS][DEPTH][2];
  TV a[ROWS][DEPTH / LANES];
} Scratch;

// Copies count elements that lie stride apart, and adds zeros to make size.
INLINE void gather(global TV* to, global const U* from, long stride, int count, int size) {
  int i = 0;
  if (stride == 1) {
    for (; i + LANES <= count; i += LANES) to[i / LANES] = LOAD_VECTOR(from + i);
  }
  for (; i < count; i++) ((global T*)to)[i] = LOAD(from, i * stride);
  for (; i < size; i++) ((global T*)to)[i] = 0;
}

// Copies a slab of a, row by row, with rows of zeros to fill the last patch.
INLINE void pack_a(global Scratch* s, const Operand* a, int depth) {
  for (int row = 0; row < a->lines || row % PATCH_ROWS != 0; row++) {
    const int count = row < a->lines ? depth : 0;
    gather(s->a[row], a->data + row * a->line_stride, a->depth_stride, count, depth);
  }
}

// Copies a slab of b, in panels as wide as a patch.
INLINE void pack_b(global Scratch* s, const Operand* b, int depth) {
  for (int column = 0; column < b->lines; column += PATCH_COLUMNS) {
    const int count = min(b->lines - column, PATCH_COLUMNS);
    for (int step = 0; step < depth; step++) {
      global const U* from = b->data + column * b->line_stride + step * b->depth_stride;
      gather(s->b[column / PATCH_COLUMNS][step], from, b->line_stride, count, PATCH_COLUMNS);
    }
  }
}

INLINE void add_patch(global Scratch* s, int row, int panel, int depth) {
  TV sums[PATCH_ROWS][2] = {{0}};
  global const T* a = (global const T*)s->a[row];
  for (int step = 0; step < depth; step++) {
    const TV left = s->b[panel][step][0], right = s->b[panel][step][1];
    UNROLLED for (int i = 0; i < PATCH_ROWS; i++) {
      sums[i][0] += a[i * DEPTH + step] * left;
      sums[i][1] += a[i * DEPTH + step] * right;
    }
  }
  UNROLLED for (int i = 0; i < PATCH_ROWS; i++) {
    s->sums[row + i][2 * panel] += sums[i][0];
    s->sums[row + i][2 * panel + 1] += sums[i][1];
  }
}

// A panel of b stays in the nearest cache while the rows of a pass by.
INLINE void add_patches(global Scratch* s, int rows, const Operand* b, int depth) {
  pack_b(s, b, depth);
  for (int panel = 0; panel * PATCH_COLUMNS < b->lines; panel++) {
    for (int row = 0; row < rows; row += PATCH_ROWS) add_patch(s, row, panel, depth);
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
INLINE void add_dots(global Scratch* s, int rows, const Operand* b, int depth) {
  for (int column = 0; column < b->lines; column++) {
    global const U* line = b->data + column * b->line_stride;
    for (int row = 0; row < rows; row++) {
      TV lanes = 0;
      int i = 0;
      for (; i + LANES <= depth; i += LANES) lanes += s->a[row][i / LANES] * LOAD_VECTOR(line + i);
      T sum = total_of(lanes);
      for (; i < depth; i++) sum += ((global const T*)s->a[row])[i] * LOAD(line, i);
      ((global T*)s->sums[row])[column] += sum;
    }
  }
}

// For a few rows, and lines of b side by side: each row of sums gains multiples of the rows of b.
INLINE void add_multiples(global Scratch* s, int rows, const Operand* b, int depth) {
  for (int step = 0; step < depth; step++) {
    global const U* from = b->data + step * b->depth_stride;
    for (int row = 0; row < rows; row++) {
      const T x = ((global const T*)s->a[row])[step];
      int j = 0;
      for (; j + LANES <= b->lines; j += LANES)
        s->sums[row][j / LANES] += x * LOAD_VECTOR(from + j);
      for (; j < b->lines; j++) ((global T*)s->sums[row])[j] += x * LOAD(from, j);
    }
  }
}

INLINE void clear_sums(global Scratch* s, int rows, int columns) {
  for (int row = 0; row < rows || row % PATCH_ROWS != 0; row++) {
    for (int j = 0; j * LANES < columns || j % 2 != 0; j++) s->sums[row][j] = 0;
  }
}

GROUP(ITEMS) multiply_tiles(PARAMETERS, global T* scratch) {
  FOR_EACH(task, tasks) {
    global Scratch* s = (global Scratch*)scratch + get_group_id(0);
    Tile tile = TILE_AT(task, ROWS, COLUMNS);
    const int rows = tile.a.lines, columns = tile.b.lines;
    clear_sums(s, rows, columns);
    for (int left = tile.depth; left > 0; left -= DEPTH) {
      const int depth = min(left, DEPTH);
      pack_a(s, &tile.a, depth);
      if (rows >= PATCH_ROWS) {
        add_patches(s, rows, &tile.b, depth);
      } else if (tile.b.depth_stride == 1) {
        add_dots(s, rows, &tile.b, depth);
      } else {
        add_multiples(s, rows, &tile.b, depth);
      }
      tile.a.data += depth * tile.a.depth_stride;
      tile.b.data += depth * tile.b.depth_stride;
    }
    for (int row = 0; row < rows; row++) {
      global const T4* sums = (global const T4*)s->sums[row];
      for (int j = 0; j < columns; j += 4)
        write_up_to_4(&tile.out, row, j, sums[j / 4], columns - j);
    }
  }
}
