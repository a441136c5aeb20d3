// The instructions that only sorts need, beside those of ptx.h.
#pragma once
#include "ptx.h"

// One bit for each lane whose value agrees with this lane's in the one bit of mask.
uint warp_agree(uint value, uint mask) {
  uint lanes;
  asm volatile(
      "{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
      "  vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
      : "=r"(lanes)
      : "r"(value), "r"(mask));
  return lanes;
}

// An atomic addition of 64 bits.
void add_to_shared_word(global ulong* address, ulong amount) {
  asm volatile("red.global.add.u64 [%0], %1;" : : "l"(address), "l"(amount) : "memory");
}
