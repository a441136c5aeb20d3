// Four elements at once, which is how a GPU reads memory fastest.
#pragma once
#include "convert.h"

#define FOR_LANES(lane) UNROLLED for (int lane = 0; lane < 4; lane++)

// Reads the elements from i on, which is a multiple of four, into four variables.
#define READ_VECTOR(type, x, p, i) PASTE(READ_VECTOR_, ACCESS(type))(type, x, p, i)
#define READ_VECTOR_PLAIN(type, x, p, i)                                      \
  {                                                                           \
    const QUAD_UNION(type) vector = {*(global const QUAD(type)*)((p) + (i))}; \
    FOR_LANES(lane)(x)[lane] = vector.each[lane];                             \
  }
// NVIDIA's vloada_half4 reads them one by one.
#define READ_VECTOR_HALF(type, x, p, i)                                    \
  {                                                                        \
    const QUAD_UNION(ushort) bits = {*(global const ushort4*)((p) + (i))}; \
    FOR_LANES(lane)(x)[lane] = vload_half(lane, (const half*)bits.each);   \
  }
