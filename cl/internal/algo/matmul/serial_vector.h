// What the parts of a CPU's matrix product share.
#pragma once
#include "cpu_vector.h"
#include "matmul.h"

// A patch is the sums that fit the registers.
#define PATCH_ROWS (VECTOR_BITS == 512 ? 12 : 6)
#define PATCH_COLUMNS (2 * LANES)

#define T8 VECTOR(T, 8)

INLINE TV load_vector(global const ELEMENT* p) { return GET(ELEMENT, LANES, p); }

// The elements of an operand in a line of the cache.
#define PER_CACHE_LINE (CACHE_LINE * 8 / WIDTH(ELEMENT))

// An unrolled loop whose count is a constant only once its function is inlined. A compiler unrolls
// before that, so the loop needs a bound of its own.
#define FOR_FIRST(i, count, most) UNROLLED for (int i = 0; i < most; i++) if (i < count)

INLINE int units_in(int n, int unit) { return (n + unit - 1) / unit; }

// Sets count elements to zero, and some more up to a whole vector.
INLINE void clear(global T* to, int count) {
  global TV* vectors = (global TV*)to;
  PLAIN_LOOP for (int i = 0; i * LANES < count; i++) vectors[i] = 0;
}

// A work-item's own memory.
typedef struct {
  global T *block, *panels, *sums;
  int pitch;  // of the sums
  int depth;  // the most steps of k in a slab
} Scratch;
