// What the algorithms need of a device, and what some drivers get wrong without an error.
#include "common.h"

// Old versions of Mesa's llvmpipe end a work-item's loops after 65,535 turns in all.
// Each turn depends on the last, so that the compiler cannot shorten the loop.
GROUP(1) long_loop(uint turns, global uint* out) {
  uint x = 1;
  for (uint turn = 0; turn < turns; turn++) x = (x ^ (x >> 15)) * 3 + turn;
  *out = x;
}
