// Moves n elements of type T between a list and a table. Each element of the list has an index, and
// a line of the table that the index points into. A work-item takes RUN elements.
#include "convert.h"
#include "fault.h"
#include "walk.h"

// The views of the walk.
enum { LIST, INDICES, LINES };

#define PARAMETERS                                                                              \
  global T *list, global const int *indices, int wide, global T *table, long length, long step, \
      int to_table, FAULT_PARAMETERS
#define ARGUMENTS list, indices, wide, table, length, step, to_table, faults, suspect

// Moves count elements that have one index, and lie along an axis of the walk.
INLINE void move(Place at, Place along, long count, PARAMETERS) {
  const long index = index_at(indices, wide, at.of[INDICES]);
  const bool inside = index >= 0 && index < length;
  if (!inside) report_fault(faults, suspect, index, length, 0);
  for (long i = 0; i < count; i++) {
    const long in_list = at.of[LIST] + i * along.of[LIST];
    const long in_table = at.of[LINES] + index * step + i * along.of[LINES];
    if (!to_table) {
      list[in_list] = inside ? table[in_table] : (T)0;
    } else if (inside) {
      table[in_table] = list[in_list];
    }
  }
}

// Moves a vector of four that has one index.
INLINE void move_quad(Place at, PARAMETERS) {
  const long index = index_at(indices, wide, at.of[INDICES]);
  global QUAD(T)* in_list = (global QUAD(T)*)(list + at.of[LIST]);
  if (index < 0 || index >= length) {
    report_fault(faults, suspect, index, length, 0);
    if (!to_table) *in_list = 0;
    return;
  }
  global QUAD(T)* in_table = (global QUAD(T)*)(table + at.of[LINES] + index * step);
  *(to_table ? in_table : in_list) = *(to_table ? in_list : in_table);
}

GROUP(ITEMS) move_by_index(long n, int has_quads, WALK_PARAMETERS, PARAMETERS) {
  const Walk walk = WALK;
  const Place along = step_along(&walk, 0);
#if SERIAL
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    const long start = task * RUN, end = min(start + RUN, n);
    FOR_RUNS(run, &walk, walk.start, rank, start, end) {
      if (along.of[INDICES] == 0) {
        move(run.at, along, run.count, ARGUMENTS);
      } else {
        for (long i = 0; i < run.count; i++) move(moved(run.at, along, i), along, 1, ARGUMENTS);
      }
    }
  }
#else
  if (has_quads) {
    FOR_EACH(quad, n / 4) move_quad(seek(&walk, walk.start, 0, rank, 4 * quad), ARGUMENTS);
    return;
  }
  // Neighbouring items take neighbouring elements.
  const long first = (long)get_group_id(0) * ITEMS * RUN + get_local_id(0);
  for (long i = first; i < min(first + ITEMS * RUN, n); i += ITEMS) {
    move(seek(&walk, walk.start, 0, rank, i), along, 1, ARGUMENTS);
  }
#endif
}
