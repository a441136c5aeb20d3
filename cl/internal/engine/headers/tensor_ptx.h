// NVIDIA's instructions for matrix products, from compute capability 8.0. Operands hold ELEMENT,
// and sums are of type T. Local memory is reached by 32-bit addresses. Every lane of a warp must
// reach a warp_ function together. The host defines CHUNK, the bytes of one copy.
#pragma once
#include "common.h"
#include "ptx.h"

#define T4 VECTOR(T, 4)
#define SIZE (WIDTH(ELEMENT) / 8)
#define PER_CHUNK (CHUNK / SIZE)

// An array stays in registers only if its functions are inlined and its loops unrolled.
#define EACH_BELOW(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

INLINE uint local_address(local const void* p) { return (uint)(size_t)p; }

// Starts to copy a chunk to local memory, if it is wanted.
INLINE void copy_chunk_if(uint to, global const ELEMENT* from, bool wanted) {
  asm volatile(
      "{ .reg .pred wanted; setp.ne.u32 wanted, %2, 0;"
      "  @wanted cp.async.cg.shared.global [%0], [%1], 16; }"
      :
      : "r"(to), "l"(from), "r"((uint)wanted)
      : "memory");
}

// Starts to copy a chunk to local memory. One that is not present is not read, and becomes zeros.
INLINE void copy_chunk_or_zeros(uint to, global const ELEMENT* from, bool present) {
  asm volatile(
      "{ .reg .pred absent; setp.eq.u32 absent, %2, 0;"
      "  cp.async.cg.shared.global [%0], [%1], 16, absent; }"
      :
      : "r"(to), "l"(from), "r"((uint)present)
      : "memory");
}

// The same for the first bytes of a chunk. The others are not read, and become zeros.
INLINE void copy_bytes(uint to, global const ELEMENT* from, uint bytes) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               :
               : "r"(to), "l"(from), "r"(bytes)
               : "memory");
}

INLINE void await_copies(void) { asm volatile("cp.async.wait_all;" : : : "memory"); }

// Makes one batch of the copies that this thread has started since the last.
INLINE void close_batch(void) { asm volatile("cp.async.commit_group;" : : : "memory"); }

// Waits until no more than this thread's latest few batches are under way.
#define AWAIT_BATCHES(few) asm volatile("cp.async.wait_group %0;" : : "n"(few) : "memory")

INLINE uint load_word(uint address) {
  uint word;
  asm volatile("ld.shared.b32 %0, [%1];" : "=r"(word) : "r"(address) : "memory");
  return word;
}

INLINE void store_word(uint address, uint word) {
  asm volatile("st.shared.b32 [%0], %1;" : : "r"(address), "r"(word) : "memory");
}

INLINE uint2 load_two_words(uint address) {
  uint x, y;
  asm volatile("ld.shared.v2.b32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "r"(address) : "memory");
  return (uint2)(x, y);
}

#if WIDTH(T) == 32
#define SUM_TYPE ".f32"
#define SUM_REGISTER "f"
#else
#define SUM_TYPE ".f64"
#define SUM_REGISTER "d"
#endif

INLINE T load_sum(uint address) {
  T x;
  asm volatile("ld.shared" SUM_TYPE " %0, [%1];" : "=" SUM_REGISTER(x) : "r"(address) : "memory");
  return x;
}

INLINE T4 load_four_sums(uint address) {
  T x, y, z, w;
  asm volatile(
#if WIDTH(T) == 32
      "ld.shared.v4.f32 {%0, %1, %2, %3}, [%4];"
#else
      "ld.shared.v2.f64 {%0, %1}, [%4]; ld.shared.v2.f64 {%2, %3}, [%4 + 16];"
#endif
      : "=" SUM_REGISTER(x), "=" SUM_REGISTER(y), "=" SUM_REGISTER(z), "=" SUM_REGISTER(w)
      : "r"(address)
      : "memory");
  return (T4)(x, y, z, w);
}

INLINE void store_two_sums(uint address, T x, T y) {
  asm volatile("st.shared.v2" SUM_TYPE " [%0], {%1, %2};"
               :
               : "r"(address), SUM_REGISTER(x), SUM_REGISTER(y)
               : "memory");
}

// Loads four blocks of eight chunks, whose addresses the lanes give in order. From each block, a
// lane gets word lane % 4 of chunk lane / 4.
INLINE uint4 warp_load_blocks(uint address) {
  uint x, y, z, w;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
               : "r"(address)
               : "memory");
  return (uint4)(x, y, z, w);
}

// The same, after transposing each block as 8 by 8 halves.
INLINE uint4 warp_load_transposed_blocks(uint address) {
  uint x, y, z, w;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
               : "r"(address)
               : "memory");
  return (uint4)(x, y, z, w);
}

INLINE uint two_halves(float first, float second) {
  uint both;
  asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(both) : "f"(first), "f"(second));
  return both;
}

// Tensor cores would truncate a float, which biases a sum. Ties go to even where that takes one
// instruction.
INLINE uint round_to_tf32(uint bits) {
#if NVIDIA >= 90
  asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(bits) : "f"(as_float(bits)));
#else
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(as_float(bits)));
#endif
  return bits;
}

// Adds to 16 by 8 sums the product of 16 rows and 8 columns that are 32 bytes deep. A lane holds
// two adjacent sums of row lane / 4, and the two that are eight rows below.
INLINE T4 warp_multiply_add(uint4 a, uint2 b, T4 sums) {
  T x = sums.x, y = sums.y, z = sums.z, w = sums.w;
#if WIDTH(ELEMENT) < 64
#if WIDTH(ELEMENT) == 16
#define SHAPE_AND_TYPES "m16n8k16.row.col.f32.f16.f16.f32"
#else
#define SHAPE_AND_TYPES "m16n8k8.row.col.f32.tf32.tf32.f32"
#endif
  asm volatile("mma.sync.aligned." SHAPE_AND_TYPES
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
               : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
  asm volatile(
#if NVIDIA >= 90
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
      " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
#else
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};"
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
#endif
      : "+d"(x), "+d"(y), "+d"(z), "+d"(w)
      : "d"(as_double(a.lo)), "d"(as_double(a.hi)), "d"(as_double(b)));
#endif
  return (T4)(x, y, z, w);
}
