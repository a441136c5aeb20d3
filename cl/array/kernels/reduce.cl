// One pass of a reduction of FORMULA over the middle axis of outer × length × inner. Each chunk of
// that axis becomes one value, and the host repeats the pass until one is left. Nothing depends on
// timing, so the result repeats exactly.
#include "formula.h"
#include "op.h"

#define PARAMETERS \
  long tasks, global T *out, long length, long inner, long chunk, long chunks INPUTS(AS_PARAMETER)

// Independent running values, which a CPU keeps in one vector.
#if SERIAL && defined(COMMUTATIVE)
#define LANES 32
#else
#define LANES 1
#endif

// inner is 1. A work-item takes one chunk.
GROUP(ITEMS) reduce_runs(PARAMETERS) {
  FOR_EACH(task, tasks) {
    const Inputs in = {INPUTS(AS_INITIALIZER)};
    const long row = task / chunks * length, start = task % chunks * chunk;
    const long end = row + min(start + chunk, length);
    long i = row + start;
    T total = identity();
    if (LANES > 1 && end - i >= LANES) {
      T lanes[LANES];
      for (int lane = 0; lane < LANES; lane++) lanes[lane] = identity();
      for (; i + LANES <= end; i += LANES) {
        for (int lane = 0; lane < LANES; lane++) {
          lanes[lane] = combine(lanes[lane], formula_at(in, i + lane));
        }
      }
      for (int lane = 0; lane < LANES; lane++) total = combine(total, lanes[lane]);
    }
    for (; i < end; i++) total = combine(total, formula_at(in, i));
    out[task] = total;
  }
}

#define COLUMNS (SERIAL ? 64 : 1)

// A work-item takes one chunk of COLUMNS neighbouring columns, so that reads follow memory.
GROUP(ITEMS) reduce_columns(PARAMETERS) {
  FOR_EACH(task, tasks) {
    const Inputs in = {INPUTS(AS_INITIALIZER)};
    const long bands = (inner + COLUMNS - 1) / COLUMNS, first = task % bands * COLUMNS;
    const long matrix = task / bands / chunks, start = task / bands % chunks * chunk;
    const int columns = min((long)COLUMNS, inner - first);
    T totals[COLUMNS];
    for (int j = 0; j < COLUMNS; j++) totals[j] = identity();
    for (long i = start; i < min(start + chunk, length); i++) {
      const long row = (matrix * length + i) * inner + first;
      for (int j = 0; j < (SERIAL ? columns : 1); j++) {
        totals[j] = combine(totals[j], formula_at(in, row + j));
      }
    }
    for (int j = 0; j < (SERIAL ? columns : 1); j++)
      out[task / bands * inner + first + j] = totals[j];
  }
}

#if !SERIAL && defined(COMMUTATIVE)
T combine4(T4 v) { return combine(combine(v.x, v.y), combine(v.z, v.w)); }

// inner is 1. A group takes one chunk: its items stride over it by vectors, then join in a tree.
GROUP(ITEMS) reduce_groups(PARAMETERS) {
  local T totals[ITEMS];
  const Inputs in = {INPUTS(AS_INITIALIZER)};
  const int item = get_local_id(0);
  const long task = get_group_id(0), row = task / chunks * length, offset = task % chunks * chunk;
  const long start = row + offset, end = row + min(offset + chunk, length);
  const long aligned_start = min((start + 3) & ~3L, end),
             aligned_end = max(end & ~3L, aligned_start);

  T total = identity();
  if (start + item < aligned_start) total = formula_at(in, start + item);
  if (aligned_end + item < end) total = combine(total, formula_at(in, aligned_end + item));
  const int vectors = (aligned_end - aligned_start) / 4;
#pragma unroll 4
  for (int i = item; i < vectors; i += ITEMS) {
    total = combine(total, combine4(formula4_at(in, aligned_start + 4 * i)));
  }

  totals[item] = total;
  for (int width = ITEMS / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width) totals[item] = total = combine(total, totals[item + width]);
  }
  if (item == 0) out[task] = total;
}
#endif
