// Lists where the matrices of each view start, for a batch that is not evenly spaced.
#include "walk.h"

GROUP(ITEMS) list_starts(long matrices, WALK_PARAMETERS, global long* starts) {
  FOR_EACH(matrix, matrices) {
    const Walk walk = WALK;
    const Place at = seek(&walk, walk.start, 0, rank, matrix);
    FOR_VIEWS(view) starts[matrix * VIEWS + view] = at.of[view];
  }
}
