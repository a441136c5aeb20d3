// A read whose memory is the first to leave NVIDIA's L2 cache. It needs compute capability 8.0.
#pragma once
#include "common.h"

INLINE uint4 load_once(global const uint4* address) {
  uint a, b, c, d;
  asm volatile(
      "{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy, 1.0;"
      "  ld.global.nc.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], policy; }"
      : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
      : "l"(address));
  return (uint4)(a, b, c, d);
}
