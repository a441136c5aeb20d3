// out = FORMULA for n elements, stored as type U. A work-item takes RUN consecutive elements.
#include "formula.h"

#define store PASTE(store_, U)
#define store4 PASTE(store4_, U)

// Every input is in step with the result, and aligned for vector loads.
GROUP(ITEMS) map_packed(long n, global U* out, long out_offset INPUTS(AS_PARAMETER)) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const Inputs in = {INPUTS(AS_INITIALIZER)};
    const long start = task * RUN, end = min(start + RUN, n);
    if (!SERIAL && end - start == 4) {
      store4(out, out_offset + start, formula4_at(in, start));
    } else {
      for (long i = start; i < end; i++) store(out, out_offset + i, formula_at(in, i));
    }
  }
}

// The result is a batch of matrices. Each input has its steps from one matrix, row and column to
// the next in x, y and z, which are zero where it repeats, and its offset in w.
#define AS_STRIDED_ARRAY(name, type) , global const type *name, long4 steps_of_##name
#define AS_STRIDED_SCALAR(name) , T name
#define AS_LOOKUP_ARRAY(name, type) \
  , load_##type(name, locate(steps_of_##name, matrix, row, column))
#define AS_LOOKUP_SCALAR(name) , name

long locate(long4 steps, long matrix, long row, long column) {
  return steps.w + matrix * steps.x + row * steps.y + column * steps.z;
}

GROUP(ITEMS)
map_strided(long n, global U* out, long out_offset, long rows, long columns INPUTS(AS_STRIDED)) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const long start = task * RUN, end = min(start + RUN, n);
    long column = start % columns, row = start / columns % rows, matrix = start / columns / rows;
    for (long i = start; i < end; i++) {
      store(out, out_offset + i, formula(0 INPUTS(AS_LOOKUP)));
      if (++column < columns) continue;
      column = 0;
      if (++row < rows) continue;
      row = 0;
      matrix++;
    }
  }
}
