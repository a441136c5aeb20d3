// The two products of a tile with Hopper's wgmma, which four warps run together. The queries stay
// in local memory, after the stages.
//
// Each product is one statement, from its start to the wait for it. So the compiler cannot move its
// registers meanwhile, which would make the assembler wait after every instruction. The tensor
// cores are kept busy by the other warpgroups of the compute unit.
#pragma once
#include "hopper.h"
#include "tensor_tile.h"

#define TEAM WARPGROUP
#define QUERIES_STAGE STAGES
#define DECLARE_MEMORY(memory) \
  uint memory;                 \
  RESERVE_LOCAL(memory, (STAGES * 2 + ROWS / KEYS) * TILE_BYTES)

typedef ulong Queries;

INLINE void show_copies(void) { show_local_memory(); }

// A warpgroup's queries are one tile.
INLINE Queries queries_at(uint tiles, int top) {
  return descriptor_of(tiles + top / KEYS * TILE_BYTES, PANEL_PITCH);
}

// clang-format off
#define NAMES_16 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"
#define NAMES_32 NAMES_16 ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_64 NAMES_32 ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47" \
                          ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define EACH_4(use, x, i) use(x[i]), use(x[i + 1]), use(x[i + 2]), use(x[i + 3])
#define EACH_16(use, x, i) EACH_4(use, x, i), EACH_4(use, x, i + 4), EACH_4(use, x, i + 8), EACH_4(use, x, i + 12)
#define EACH_32(use, x, i) EACH_16(use, x, i), EACH_16(use, x, i + 16)
#define EACH_64(use, x, i) EACH_32(use, x, i), EACH_32(use, x, i + 32)

#define OPEN HOPPER "{ .reg .b64 a, b; wgmma.fence.sync.aligned;"
#define CLOSE " wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"
#define WGMMA(columns) " wgmma.mma_async.sync.aligned.m64n" #columns "k16.f32.f16.f16 "

// Multiplies 16 columns of the queries and keys, which lie so many chunks from the first.
#define SCORES_STEP(chunks, adds) \
  " add.u64 a, %[queries], " #chunks "; add.u64 b, %[keys], " #chunks ";" \
  WGMMA(64) "{" NAMES_32 "}, a, b, " #adds ", 1, 1, 0, 0;"
#define STEPS_32 SCORES_STEP(0, 0) SCORES_STEP(2, 1)
#define STEPS_64 STEPS_32 SCORES_STEP(4, 1) SCORES_STEP(6, 1)
#define STEPS_128 STEPS_64 SCORES_STEP(512, 1) SCORES_STEP(514, 1) SCORES_STEP(516, 1) SCORES_STEP(518, 1)

INLINE void make_scores(float scores[KEYS / 2], const Queries* q, uint keys) {
  asm volatile(OPEN PASTE(STEPS_, DEPTH) CLOSE
               : EACH_32("=f", scores, 0)
               : [queries] "l"(*q), [keys] "l"(descriptor_of(keys, PANEL_PITCH))
               : "memory");
}

#if DEPTH == 32
#define INTO_SUMS WGMMA(32) "{" NAMES_16 "}"
#define EACH_SUM EACH_16
#elif DEPTH == 64
#define INTO_SUMS WGMMA(64) "{" NAMES_32 "}"
#define EACH_SUM EACH_32
#else
#define INTO_SUMS WGMMA(128) "{" NAMES_64 "}"
#define EACH_SUM EACH_64
#endif

// Multiplies the weights of 16 keys by their values.
#define VALUES_STEP(i) \
  " add.u64 b, %[values], " #i " * %[apart];" \
  INTO_SUMS ", {%[w" #i "0], %[w" #i "1], %[w" #i "2], %[w" #i "3]}, b, 1, 1, 1, 1;"
#define WEIGHTS(i) \
  [w##i##0] "r"(weights[4 * i]), [w##i##1] "r"(weights[4 * i + 1]), \
  [w##i##2] "r"(weights[4 * i + 2]), [w##i##3] "r"(weights[4 * i + 3])

INLINE void add_values(float sums[DEPTH / 2], const uint weights[KEYS / 4], uint values) {
  asm volatile(OPEN VALUES_STEP(0) VALUES_STEP(1) VALUES_STEP(2) VALUES_STEP(3) CLOSE
               : EACH_SUM("+f", sums, 0)
               : WEIGHTS(0), WEIGHTS(1), WEIGHTS(2), WEIGHTS(3),
                 [values] "l"(descriptor_of(values, PANEL_PITCH)), [apart] "n"(16 * PANEL_CHUNKS)
               : "memory");
}
// clang-format on
