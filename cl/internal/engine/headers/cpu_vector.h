// A CPU's vectors of a floating type T, and how they move to and from any address.
#pragma once
#include "convert.h"
#include "loops.h"

// The lanes of a vector register, or of two on arm64.
#if defined(__AVX512F__)
#define VECTOR_BITS 512
#else
#define VECTOR_BITS 256
#endif
#if VECTOR_BITS / WIDTH(T) == 16
#define LANES 16
#elif VECTOR_BITS / WIDTH(T) == 8
#define LANES 8
#else
#define LANES 4
#endif
#define TV VECTOR(T, LANES)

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

// Some x86 compilers split a vector of 512 bits in two, unless a function passes one like this.
INLINE TV multiply_add(T x, TV y, TV sum) { return sum + x * y; }
