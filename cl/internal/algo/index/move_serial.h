// The kernel of index.cl for CPUs.
#pragma once
#include "loops.h"
#include "walk.h"

// A row is asked for this many turns before it is moved, since the table is read or written at
// random.
#define AHEAD 16

// The compiler makes vector code only for a known step, and that pays only for a long row.
INLINE void copy_row(global T* RESTRICT to, long to_step, global const T* RESTRICT from,
                     long from_step, long width) {
  if (width >= 16 && to_step == 1 && from_step == 1) {
    for (long j = 0; j < width; j++) to[j] = from[j];
    return;
  }
  PLAIN_LOOP
  for (long j = 0; j < width; j++) to[j * to_step] = from[j * from_step];
}

// Moves what lies along count steps. Each has one index, and width elements that lie across apart.
INLINE void move_along(Place at, Place along, long count, Place across, long width, PARAMETERS) {
#pragma nounroll
  for (long i = 0; i < count; i++, at = moved(at, along, 1)) {
    if (i + AHEAD < count) {
      FETCH(table + at.of[LINES] +
            index_at(indices, wide, at.of[INDICES] + AHEAD * along.of[INDICES]) * step);
    }
    const long index = index_at(indices, wide, at.of[INDICES]);
    global T *in_list = list + at.of[LIST], *in_table = table + at.of[LINES] + index * step;
    if ((ulong)index >= (ulong)length) {
      report_fault(faults, suspect, index, length, 0);
      PLAIN_LOOP
      for (long j = 0; !to_table && j < width; j++) in_list[j * across.of[LIST]] = 0;
    } else if (to_table) {
      copy_row(in_table, across.of[LINES], in_list, across.of[LIST], width);
    } else {
      copy_row(in_list, across.of[LIST], in_table, across.of[LINES], width);
    }
  }
}

// The commonest case: single elements of one line go to a dense list. It stops at a bad index, and
// returns how many it has taken.
INLINE long gather_line(global T* RESTRICT list, global const int* indices, int wide, long first,
                        global const T* RESTRICT line, long length, long step, long count) {
#pragma nounroll
  for (long i = 0; i < count; i++) {
    const long index = index_at(indices, wide, first + i);
    if ((ulong)index >= (ulong)length) return i;
    list[i] = line[index * step];
  }
  return count;
}

// A turn of the walk is a row of width elements with one index, and a work-item takes some turns.
GROUP(1)
move_rows(long n, WALK_PARAMETERS, PARAMETERS, long turns, long width, long list_step,
          long line_step) {
  FOR_EACH(task, (n + turns - 1) / max(turns, 1L)) {
    const Walk walk = WALK;
    const Place along = step_along(&walk, 0), across = {{list_step, 0, line_step}};
    const bool by_lines = !to_table && width == 1 && along.of[LIST] == 1 &&
                          along.of[INDICES] == 1 && along.of[LINES] == 0;
    const long start = task * turns, end = min(start + turns, n);
    FOR_RUNS(run, &walk, walk.start, rank, start, end) {
      long done = 0;
      if (by_lines) {
        done = gather_line(list + run.at.of[LIST], indices, wide, run.at.of[INDICES],
                           table + run.at.of[LINES], length, step, run.count);
      }
      move_along(moved(run.at, along, done), along, run.count - done, across, width, list, indices,
                 wide, table, length, step, to_table, faults, suspect);
    }
  }
}
