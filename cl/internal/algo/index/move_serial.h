// The kernel of index.cl for CPUs.
#pragma once
#include "walk.h"

// Moves what lies along count steps. Each has one index, and width elements that lie across apart.
INLINE void move_along(Place at, Place along, long count, Place across, long width, bool to_table,
                       global T* list, global const int* indices, int wide, global T* table,
                       long length, long step, FAULT_PARAMETERS) {
#pragma nounroll
  for (long i = 0; i < count; i++, at = moved(at, along, 1)) {
    const long index = index_at(indices, wide, at.of[INDICES]);
    global T* restrict in_list = list + at.of[LIST];
    if ((ulong)index >= (ulong)length) {
      report_fault(faults, suspect, index, length, 0);
#pragma nounroll
      for (long j = 0; !to_table && j < width; j++) in_list[j * across.of[LIST]] = 0;
      continue;
    }
    global T* restrict in_table = table + at.of[LINES] + index * step;
    global T* restrict to = to_table ? in_table : in_list;
    global const T* restrict from = to_table ? in_list : in_table;
    const long to_step = across.of[to_table ? LINES : LIST],
               from_step = across.of[to_table ? LIST : LINES];
    if (width >= 16 && to_step == 1 &&
        from_step == 1) {  // the compiler makes vector code only for a known step
      for (long j = 0; j < width; j++) to[j] = from[j];
    } else {
#pragma clang loop vectorize(disable) unroll(disable)
      for (long j = 0; j < width; j++) to[j * to_step] = from[j * from_step];
    }
  }
}

#define MOVED list, indices, wide, table, length, step, faults, suspect

// A turn of the walk is a row of width elements with one index, and a work-item takes some turns.
GROUP(1)
move_rows(long n, WALK_PARAMETERS, PARAMETERS, long turns, long width, long list_step,
          long line_step) {
  FOR_EACH(task, (n + turns - 1) / max(turns, 1L)) {
    const Walk walk = WALK;
    const Place along = step_along(&walk, 0), across = {{list_step, 0, line_step}};
    const long start = task * turns, end = min(start + turns, n);
    FOR_RUNS(run, &walk, walk.start, rank, start, end) {
      if (width > 1) {
        move_along(run.at, along, run.count, across, width, to_table, MOVED);
      } else if (to_table) {
        move_along(run.at, along, run.count, across, 1, true, MOVED);
      } else {
        move_along(run.at, along, run.count, across, 1, false, MOVED);
      }
    }
  }
}
