// How the items of tiled.cl add the sums of their slices, and write them.
#pragma once
#include "matmul.h"

#define ROW_QUADS (ITEM_COLUMNS / 4)
#define ITEM_QUADS (ITEM_ROWS * ROW_QUADS)
#define OWN_QUADS (ITEM_QUADS / SLICES)  // what an item writes to the result

INLINE int own_slice(void) { return SLICES == 1 ? 0 : (uint)get_local_id(0) / SLICE; }

// Storing a quad needs four registers in a row. If the sums had to lie so, most multiplications
// would wait for two operands from one bank of NVIDIA's registers. Adding a zero that the assembler
// cannot know frees it to place them, which gains a tenth.
INLINE void loosen(T4 sums[ITEM_QUADS], T zero) {
#if NVIDIA && WIDTH(T) == 32
  UNROLLED for (int i = 0; i < ITEM_QUADS; i++) {
    float x = sums[i].x, y = sums[i].y, z = sums[i].z, w = sums[i].w;
    asm volatile("add.f32 %0, %0, %4; add.f32 %1, %1, %4; add.f32 %2, %2, %4; add.f32 %3, %3, %4;"
                 : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
                 : "f"(zero));
    sums[i] = (T4)(x, y, z, w);
  }
#endif
}

// The items at one place of all slices add their sums. Each gets every SLICES-th quad, from that of
// its slice on, at the start of its own.
INLINE void add_slices(T4 sums[ITEM_QUADS], local T4* shares) {
  const int item = get_local_id(0), first = own_slice() * ITEMS + item % SLICE;
  UNROLLED for (int own = 0; own < OWN_QUADS; own++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int i = 0; i < SLICES; i++) shares[i * ITEMS + item] = sums[own * SLICES + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[own] = shares[first];
    UNROLLED for (int i = 1; i < SLICES; i++) sums[own] += shares[first + i * SLICE];
  }
}

// The columns and rows from an item's first quad to another. Distances add up for numbers that have
// no bit in common.
INLINE int2 distance_of(uint quad) {
  const uint i = quad / ROW_QUADS, j = quad % ROW_QUADS;
  return (int2)(j * ACROSS * 4, i / 4 * DOWN * 4 + i % 4);
}

// The column and the row of one of the quads that an item writes.
INLINE int2 corner_of(int own, int2 me) { return 4 * me + distance_of(own * SLICES + own_slice()); }

#define FOR_OWN_QUADS(own) UNROLLED for (int own = 0; own < OWN_QUADS; own++)

INLINE void write_partial_sums(const Result* out, int2 first, const T4* sums) {
  global T* const corner = out->partial + first.y * out->partial_pitch + first.x;
  FOR_OWN_QUADS(own) {
    const int2 at = distance_of(own * SLICES);
    const bool exists = at.y < out->rows - first.y && at.x < out->columns - first.x;
    if (exists) *(global T4*)(corner + at.y * out->partial_pitch + at.x) = sums[own];
  }
}

// For a product that has no formula, and adds no old elements.
INLINE void write_plainly(const Result* out, int2 first, const T4* sums) {
  const long down = out->down.of[0], across = out->across.of[0];
  global U* const corner = out->data + place_in(out, first.y, first.x).of[0];
  if (out->has_quads && out->rows == ROWS && out->columns == COLUMNS) {
    FOR_OWN_QUADS(own) {
      const int2 at = distance_of(own * SLICES);
      store_formula(corner + at.y * down + at.x, out, out->alpha * sums[own], 0);
    }
    return;
  }
  FOR_OWN_QUADS(own) {
    const int2 at = distance_of(own * SLICES);
    const int count = at.y < out->rows - first.y ? out->columns - first.x - at.x : 0;
    const T4 x = out->alpha * sums[own];
    global U* const p = corner + at.y * down + at.x * across;
    if (count > 0) store(p, 0, x.x);
    if (count > 1) store(p, across, x.y);
    if (count > 2) store(p, 2 * across, x.z);
    if (count > 3) store(p, 3 * across, x.w);
  }
}

#define FEW (OWN_QUADS < 4 ? OWN_QUADS : 4)

// Only the simple cases get code for each quad, since that takes long to compile. Registers cannot
// be indexed, so a loop writes the first quad and moves a few others up, and now and then all the
// rest.
INLINE void write_sums(const Result* out, int2 me, T4 sums[ITEM_QUADS]) {
  if (out->partial != 0) {
    write_partial_sums(out, corner_of(0, me), sums);
    return;
  }
  if (NO_FORMULA && out->beta == 0) {
    write_plainly(out, corner_of(0, me), sums);
    return;
  }
#pragma unroll 1
  for (int done = 0; done < OWN_QUADS; done += FEW) {
#pragma unroll 1
    for (int own = done; own < done + FEW; own++) {
      const int2 at = corner_of(own, me);
      write_up_to_4(out, at.y, at.x, sums[0]);
      UNROLLED for (int i = 1; i < FEW; i++) sums[i - 1] = sums[i];
    }
    UNROLLED for (int i = FEW; i < OWN_QUADS; i++) sums[i - FEW] = sums[i];
  }
}
