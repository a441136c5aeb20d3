// Hopper's instruction wgmma, with which a warpgroup multiplies operands that lie in local memory.
//
// Its sums are registers that only PTX knows. If they passed through OpenCL C, the compiler would
// move them, and the assembler would then wait for each wgmma before it starts the next. They form
// blocks of 64 × 64. In a block, a warp has 16 rows. For each 8 columns, a lane holds two adjacent
// sums of row lane / 4, and then the two that are eight rows below.
#pragma once
#include "hopper.h"

#define BLOCK 64
#define BLOCK_SUMS 32  // for each lane

// A kernel starts with this.
#define DECLARE_SUMS() \
  asm volatile(".reg .f32 s0_<32>, s1_<32>, s2_<32>, s3_<32>, s4_<32>, s5_<32>;")

// clang-format off
#define LATER_SUMS(X, b) \
  X(b, 1) X(b, 2) X(b, 3) X(b, 4) X(b, 5) X(b, 6) X(b, 7) X(b, 8) X(b, 9) X(b, 10) X(b, 11) \
  X(b, 12) X(b, 13) X(b, 14) X(b, 15) X(b, 16) X(b, 17) X(b, 18) X(b, 19) X(b, 20) X(b, 21) \
  X(b, 22) X(b, 23) X(b, 24) X(b, 25) X(b, 26) X(b, 27) X(b, 28) X(b, 29) X(b, 30) X(b, 31)
#define LISTED(b, i) ", s" #b "_" #i
#define NAMES(b) "s" #b "_0" LATER_SUMS(LISTED, b)

// The registers of the upper 64 rows, and of the lower.
#if COLUMNS == 64
#define SHAPE "m64n64"
#define UPPER NAMES(0)
#define LOWER NAMES(1)
#elif COLUMNS == 128
#define SHAPE "m64n128"
#define UPPER NAMES(0) ", " NAMES(1)
#define LOWER NAMES(2) ", " NAMES(3)
#elif COLUMNS == 192
#define SHAPE "m64n192"
#define UPPER NAMES(0) ", " NAMES(1) ", " NAMES(2)
#define LOWER NAMES(3) ", " NAMES(4) ", " NAMES(5)
#else
#define SHAPE "m64n256"
#define UPPER NAMES(0) ", " NAMES(1) ", " NAMES(2) ", " NAMES(3)
#endif
// clang-format on

// Copies a block's registers. Blocks are numbered by rows.
#define COPIED(b, i) asm volatile("mov.f32 %0, s" #b "_" #i ";" : "=f"(sums[i]));
#define COPY_IF(b)                     \
  if (block == b) {                    \
    COPIED(b, 0) LATER_SUMS(COPIED, b) \
  }
INLINE void read_block(float sums[BLOCK_SUMS], int block) {
  COPY_IF(0) COPY_IF(1) COPY_IF(2) COPY_IF(3) COPY_IF(4) COPY_IF(5)
}

// Only halves may have their lines side by side.
#if WIDTH(ELEMENT) == 16
#define TYPES "k16.f32.f16.f16"
#define TRANSPOSES ", %3, %4"
#else
#define TYPES "k8.f32.tf32.tf32"
#define TRANSPOSES ""
#endif

#define WGMMA(registers, a, b, adds)                                                          \
  asm volatile(                                                                               \
      HOPPER                                                                                  \
      "{ .reg .pred adds; setp.ne.u32 adds, %2, 0; wgmma.mma_async.sync.aligned." SHAPE TYPES \
      " {" registers "}, %0, %1, adds, 1, 1" TRANSPOSES "; }"                                 \
      :                                                                                       \
      : "l"(a), "l"(b), "r"((uint)(adds)), "n"(!A_ALONG), "n"(!B_ALONG)                       \
      : "memory")

// Starts to multiply 64 lines of a by COLUMNS of b, 32 bytes deep. The products replace the sums,
// unless it adds.
INLINE void start_product(bool lower, ulong a, ulong b, bool adds) {
  if (!lower) WGMMA(UPPER, a, b, adds);
#ifdef LOWER
  if (lower) WGMMA(LOWER, a, b, adds);
#endif
}

// The same for floats of a that the lanes hold. The upper rows are all there are.
INLINE void start_held_product(uint4 a, ulong b, bool adds) {
  asm volatile(
      HOPPER "{ .reg .pred adds; setp.ne.u32 adds, %5, 0; wgmma.mma_async.sync.aligned." SHAPE TYPES
             " {" UPPER "}, {%0, %1, %2, %3}, %4, adds, 1, 1; }"
      :
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(b), "r"((uint)adds)
      : "memory");
}

// The products between these two are one batch.
INLINE void open_products(void) { asm volatile(HOPPER "wgmma.fence.sync.aligned;" : : : "memory"); }
INLINE void close_products(void) {
  asm volatile(HOPPER "wgmma.commit_group.sync.aligned;" : : : "memory");
}

// Waits until no more than the latest few batches are under way.
#define AWAIT_PRODUCTS(few) \
  asm volatile(HOPPER "wgmma.wait_group.sync.aligned %0;" : : "n"(few) : "memory")

// The reverse of warp_load_blocks.
INLINE void warp_store_blocks(uint address, const uint words[4]) {
  asm volatile(HOPPER "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
               :
               : "r"(address), "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
               : "memory");
}
