// The last step of a matrix product whose k was cut into parts. A task is a quad of the result.
#include "matmul.h"

// The sum of every few parts of a quad, from a first one on.
INLINE T4 sum_of_parts(long task, long first, long every, long m, long n, long parts,
                       global const T* partial) {
  const long quads = m * partial_pitch(n) / 4, matrix = quotient(task, quads);
  global const T4* sums = (global const T4*)partial + matrix * (parts - 1) * quads + task;
  T4 total = 0;
#pragma unroll 8
  for (long part = first; part < parts; part += every) total += sums[part * quads];
  return total;
}

INLINE void finish(long task, T4 total, PARAMETERS) {
  const long across = partial_pitch(n) / 4, line = quotient(task, across),
             matrix = quotient(line, m);
  const Result result =
      result_at(matrix, line - matrix * m, (task - line * across) * 4, 1, 4, ARGUMENTS);
  write_up_to_4(&result, 0, 0, total);
}

#if SERIAL
GROUP(ITEMS) add_parts(PACKED_PARAMETERS, int sharers) {
  UNPACK_PARAMETERS;
  FOR_EACH(task, tasks) finish(task, sum_of_parts(task, 0, 1, m, n, parts, partial), ARGUMENTS);
}
#else
// A power of two of work-items share the parts of each quad.
GROUP(ITEMS) add_parts(PACKED_PARAMETERS, int sharers) {
  UNPACK_PARAMETERS;
  local T4 shares[ITEMS];
  const int item = get_local_id(0), width = ITEMS / sharers;
  const long task = (long)get_group_id(0) * width + item % width;
  T4 total = task < tasks ? sum_of_parts(task, item / width, sharers, m, n, parts, partial) : 0;
  shares[item] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < width && task < tasks) {
    for (int i = 1; i < sharers; i++) total += shares[i * width + item];
    finish(task, total, ARGUMENTS);
  }
}
#endif
