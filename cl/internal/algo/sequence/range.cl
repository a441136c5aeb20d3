// out[i] = start + i * step, rounded twice on every device.
#include "arithmetic.h"

#pragma OPENCL FP_CONTRACT OFF

GROUP(ITEMS) range(long n, global T* out, T start, T step) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    for (long i = task * RUN; i < min((task + 1) * RUN, n); i++) {
      out[i] = (WRAPPING)start + (WRAPPING)i * (WRAPPING)step;
    }
  }
}
