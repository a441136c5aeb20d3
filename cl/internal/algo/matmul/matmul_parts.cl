// The last step of a matrix product whose k was cut into parts.
#include "matmul.h"

// A work-item adds the parts of one element of the result.
GROUP(ITEMS) add_parts(PARAMETERS) {
  FOR_EACH(task, tasks) {
    const long size = m * n, matrix = task / size, i = task % size;
    global const T* sums = partial + matrix * parts * size + i;
    T total = 0;
#pragma unroll 8
    for (long part = 0; part < parts; part++) total += sums[part * size];
    const long4 layout = layout_of(out_layout, matrix, starts, OF_OUT);
    const Result result = result_at(out, layout, i / n, i % n, alpha, beta);
    write_sum(&result, 0, 0, total);
  }
}
