// The kernels of index.cl for GPUs. A work-item moves a unit for each of some turns, which are a
// group's width apart. It loads all their indices together, and then all their units.
#pragma once
#include "short_walk.h"

// Finds the spots and the indices of a work-item's turns. A turn past the end repeats the last.
INLINE void find_indices(Spot* spots, long* found, int count, const ShortWalk* walk, uint first,
                         global const int* indices, long offset, int wide) {
  uint turns[ELEMENT_TURNS + QUAD_TURNS];
  UNROLLED for (int i = 0; i < count; i++) turns[i] = min(first + i * ITEMS, walk->turns - 1);
  find_spots(spots, walk, turns, count);
  if (wide) {
    UNROLLED for (int i = 0; i < count; i++) found[i] =
        ((global const long*)indices + offset)[spots[i].of[INDICES]];
  } else {
    UNROLLED for (int i = 0; i < count; i++) found[i] = (indices + offset)[spots[i].of[INDICES]];
  }
}

// Reports an index that is out of range, if there is one.
INLINE void check_indices(const long* found, int count, long length, FAULT_PARAMETERS) {
  ulong highest = 0;
  UNROLLED for (int i = 0; i < count; i++) highest = max(highest, (ulong)found[i]);
  if (highest >= (ulong)length) report_fault(faults, suspect, highest, length, 0);
}

#define IN_LIST(Unit, i) (*(global Unit*)(list + offset_0 + spots[i].of[LIST]))
#define IN_TABLE(Unit, i) (*(global Unit*)(table + offset_2 + spots[i].of[LINES] + found[i] * step))
#define IS_INSIDE(i) ((ulong)found[i] < (ulong)length)
#define FOR_TURNS(i, count) UNROLLED for (int i = 0; i < count; i++)

#define MOVE(Unit, count)                                                             \
  const ShortWalk walk = SHORT_WALK;                                                  \
  const uint first = (uint)get_group_id(0) * (count * ITEMS) + (uint)get_local_id(0); \
  Spot spots[count];                                                                  \
  long found[count];                                                                  \
  Unit units[count];                                                                  \
  find_indices(spots, found, count, &walk, first, indices, offset_1, wide);           \
  if (to_table) {                                                                     \
    FOR_TURNS(i, count) units[i] = IN_LIST(Unit, i);                                  \
    FOR_TURNS(i, count)                                                               \
    if (first + i * ITEMS < turns && IS_INSIDE(i)) IN_TABLE(Unit, i) = units[i];      \
  } else {                                                                            \
    FOR_TURNS(i, count) units[i] = IS_INSIDE(i) ? IN_TABLE(Unit, i) : (Unit)0;        \
    FOR_TURNS(i, count) if (first + i * ITEMS < turns) IN_LIST(Unit, i) = units[i];   \
  }                                                                                   \
  check_indices(found, count, length, faults, suspect);

GROUP(ITEMS)
move_elements(SHORT_WALK_PARAMETERS, PARAMETERS){MOVE(T, ELEMENT_TURNS)}

// A turn is a whole, aligned vector with one index.
GROUP(ITEMS) move_quads(SHORT_WALK_PARAMETERS, PARAMETERS) {
  MOVE(QUAD(T), QUAD_TURNS)
}
