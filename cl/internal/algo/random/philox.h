// Philox4x32-10 (Salmon, Moraes, Dror and Shaw). A block of the generator is 128 bits, and makes
// four elements of 32 bits or two of 64.
#pragma once
#include "common.h"

#define PER_BLOCK (128 / WIDTH(T))
#define ROUNDS 10

// The words are scalars, so that a CPU's compiler can run several blocks in one vector.
typedef struct {
  uint words[4];
} Block;

static inline ulong wide_product(uint a, uint b) {
#if NVIDIA  // whose compiler otherwise adds a zero to each, in case the factors were wider
  ulong product;
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
  return product;
#else
  return (ulong)a * b;
#endif
}

static inline Block philox(ulong number, ulong stream, ulong key) {
  uint a = number, b = number >> 32, c = stream, d = stream >> 32, k0 = key, k1 = key >> 32;
#pragma unroll
  for (int round = 0; round < ROUNDS; round++) {
    const ulong p = wide_product(a, 0xD2511F53), q = wide_product(c, 0xCD9E8D57);
    a = (uint)(q >> 32) ^ b ^ k0;
    b = q;
    c = (uint)(p >> 32) ^ d ^ k1;
    d = p;
    k0 += 0x9E3779B9;
    k1 += 0xBB67AE85;
  }
  return (Block){{a, b, c, d}};
}

// A float takes as many of the high bits as it can hold exactly.
static inline T uniform(Block block, int i) {
#if WIDTH(T) == 32
  return IS_FLOAT(T) ? (T)(block.words[i] >> 8) * (T)0x1p-24f : (T)block.words[i];
#else
  const ulong bits = (ulong)block.words[2 * i + 1] << 32 | block.words[2 * i];
  return IS_FLOAT(T) ? (T)(bits >> 11) * (T)0x1p-53f : (T)bits;
#endif
}
