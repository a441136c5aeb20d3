// Moves n elements of type T between a list and a table. Each element of the list has an index, and
// a line of the table that the index points into.
#include "convert.h"
#include "fault.h"
#include "walk.h"

// The views of the walk.
enum { LIST, INDICES, LINES };

#define PARAMETERS                                                                               \
  long n, WALK_PARAMETERS, global T *list, global const int *indices, int wide, global T *table, \
      long length, long step, int to_table, FAULT_PARAMETERS

#if SERIAL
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
GROUP(1) move_rows(PARAMETERS, long turns, long width, long list_step, long line_step) {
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
#else
// Defines a function that moves a Unit for each of some turns, which are a group's width apart. All
// their indices are loaded together, and then all their units.
#define MOVER(name, Unit, TURNS)                                                                   \
  INLINE void name(long first, int axes, const Walk* walk, long n, global T* list,                 \
                   global const int* indices, int wide, global T* table, long length, long step,   \
                   int to_table, FAULT_PARAMETERS) {                                               \
    Place at[TURNS];                                                                               \
    long index[TURNS];                                                                             \
    UNROLLED for (int i = 0; i < TURNS; i++) {                                                     \
      at[i] = seek(walk, walk->start, 0, axes, first + i * ITEMS < n ? first + i * ITEMS : first); \
      index[i] = index_at(indices, wide, at[i].of[INDICES]);                                       \
    }                                                                                              \
    Unit units[TURNS];                                                                             \
    global T* to[TURNS];                                                                           \
    UNROLLED for (int i = 0; i < TURNS; i++) {                                                     \
      global T *in_list = list + at[i].of[LIST],                                                   \
               *in_table = table + at[i].of[LINES] + index[i] * step;                              \
      to[i] = to_table ? in_table : in_list;                                                       \
      units[i] = 0;                                                                                \
      if ((ulong)index[i] < (ulong)length)                                                         \
        units[i] = *(global Unit*)(to_table ? in_list : in_table);                                 \
    }                                                                                              \
    UNROLLED for (int i = 0; i < TURNS; i++) {                                                     \
      const bool inside = (ulong)index[i] < (ulong)length;                                         \
      if (!inside) report_fault(faults, suspect, index[i], length, 0);                             \
      if (first + i * ITEMS < n && (inside || !to_table)) *(global Unit*)to[i] = units[i];         \
    }                                                                                              \
  }

MOVER(move_some_elements, T, ELEMENT_TURNS)
MOVER(move_some_quads, QUAD(T), QUAD_TURNS)
MOVER(move_one_element, T, 1)

#define MOVED &walk, n, list, indices, wide, table, length, step, to_table, faults, suspect
#define FIRST_TURN(turns) ((long)get_group_id(0) * (turns * ITEMS) + get_local_id(0))

// This and the next take walks of up to FEW_AXES, which need little code for each turn.
GROUP(ITEMS) move_elements(PARAMETERS) {
  const Walk walk = WALK;
  const long first = FIRST_TURN(ELEMENT_TURNS);
  if (first < n) move_some_elements(first, min(rank, FEW_AXES), MOVED);
}

// A turn is a whole, aligned vector with one index.
GROUP(ITEMS) move_quads(PARAMETERS) {
  const Walk walk = WALK;
  const long first = FIRST_TURN(QUAD_TURNS);
  if (first < n) move_some_quads(first, min(rank, FEW_AXES), MOVED);
}

GROUP(ITEMS) move_along_many_axes(PARAMETERS) {
  const Walk walk = WALK;
  FOR_EACH(turn, n) move_one_element(turn, rank, MOVED);
}
#endif
