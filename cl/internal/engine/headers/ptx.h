// NVIDIA's instructions that OpenCL C lacks, for code under "#if NVIDIA". Every lane of a warp must
// reach a warp_ function together.
#pragma once
#include "common.h"

#define WARP 32

// The value of the lane that is distance below this one, or this lane's own if there is none.
uint warp_up(uint value, int distance) {
  asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(value) : "r"(distance));
  return value;
}

// The value of one lane.
uint warp_from(uint value, int lane) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
  return value;
}

// The value of the lane whose number differs from this one's in the bits of distance.
uint warp_swap(uint value, int distance) {
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(distance));
  return value;
}

INLINE float warp_swap_float(float value, int distance) {
  return as_float(warp_swap(as_uint(value), distance));
}

#ifdef cl_khr_fp64
INLINE double warp_swap_double(double value, int distance) {
  const uint2 words = as_uint2(value);
  return as_double((uint2)(warp_swap(words.x, distance), warp_swap(words.y, distance)));
}
#endif

// One bit for each lane whose condition holds.
uint warp_ballot(bool condition) {
  uint lanes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(lanes)
               : "r"((uint)condition));
  return lanes;
}

// The two halves of a word.
float2 two_floats(uint halves) {
  float first, second;
  asm("{ .reg .f16 low, high; mov.b32 {low, high}, %2; cvt.f32.f16 %0, low; cvt.f32.f16 %1, high; }"
      : "=f"(first), "=f"(second)
      : "r"(halves));
  return (float2)(first, second);
}

// A word that other groups write and read while the kernel runs: whole, and past the L1 cache.
ulong load_shared_word(global const ulong* address) {
  ulong word;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
  return word;
}

void store_shared_word(global ulong* address, ulong word) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(address), "l"(word) : "memory");
}

// Orders this work-item's accesses to global memory for all groups, which mem_fence need not.
void device_fence(void) { asm volatile("fence.acq_rel.gpu;" : : : "memory"); }

// A barrier for the lanes of one warp, which also orders their accesses to memory.
void warp_barrier(void) { asm volatile("bar.warp.sync -1;" : : : "memory"); }
