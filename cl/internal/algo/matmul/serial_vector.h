// The vectors of a CPU's matrix product, and how they move to and from any address.
#pragma once
#include "loops.h"
#include "matmul.h"

// The lanes of a vector register, or of two on arm64. A patch is the sums that fit the registers.
#if defined(__AVX512F__)
#define VECTOR_BITS 512
#define PATCH_ROWS 12
#else
#define VECTOR_BITS 256
#define PATCH_ROWS 6
#endif
#define PATCH_COLUMNS (2 * LANES)

#if VECTOR_BITS / WIDTH(T) == 16
#define LANES 16
#elif VECTOR_BITS / WIDTH(T) == 8
#define LANES 8
#else
#define LANES 4
#endif
#define TV VECTOR(T, LANES)
#define T8 VECTOR(T, 8)

// So many elements of a floating type, as a vector of T.
#define GET(type, lanes, p) PASTE(GET_, ACCESS(type))(type, lanes, p)
#define GET_HALF(type, lanes, p) CONVERTED(T, lanes, VECTOR(vload_half, lanes)(0, p))
#define GET_PLAIN(type, lanes, p) CONVERTED(T, lanes, *(global const LOOSE(type, lanes)*)(p))

#define PUT(type, lanes, p, v) PASTE(PUT_, ACCESS(type))(type, lanes, p, v)
#define PUT_HALF(type, lanes, p, v) PASTE(VECTOR(vstore_half, lanes), _rte)(v, 0, p)
#define PUT_PLAIN(type, lanes, p, v) *(global LOOSE(type, lanes)*)(p) = CONVERTED(type, lanes, v)

#define CONVERTED(type, lanes, v) PASTE(convert_, VECTOR(type, lanes))(v)

// A vector that is aligned only as its elements are.
#define LOOSE(type, lanes) PASTE(Loose_, VECTOR(type, lanes))
#define DEFINE_LOOSE(type)                                                       \
  typedef VECTOR(type, 4) __attribute__((aligned(sizeof(type)))) LOOSE(type, 4); \
  typedef VECTOR(type, 8) __attribute__((aligned(sizeof(type)))) LOOSE(type, 8); \
  typedef VECTOR(type, 16) __attribute__((aligned(sizeof(type)))) LOOSE(type, 16);
DEFINE_LOOSE(float)
#ifdef cl_khr_fp64
DEFINE_LOOSE(double)
#endif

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
