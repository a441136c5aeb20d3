// Rows that fit the registers of a GPU's work-group, and so are read once. Short ones share a
// group.
#define Column int
#include "steps.h"

#define HELD_PIECES (HELD_BYTES / (int)sizeof(Piece))
#define FOR_HELD(i) UNROLLED for (int i = 0; i < HELD_PIECES; i++)
#define PLACE_OF(i) (first_piece(&row) + (i)*between_pieces(&row))
#define FOR_EXISTING(i) FOR_HELD(i) if (PLACE_OF(i) < row.length)

// Lanes that have no row repeat the last one, since all must come to the barriers.
INLINE void hold_row(local T2* room, PARAMETERS) {
  const long index = ((long)get_group_id(0) * GROUP_ITEMS + get_local_id(0)) >> (31 - clz(lanes));
  DECLARE_ROW(row, min(index, rows - 1));
  Piece held[HELD_PIECES];
  FOR_HELD(i) held[i] = load_piece(&row, row.x, PLACE_OF(i));
  const T pivot = pivot_of(&row);
  if (HAS_RESIDUAL(&row)) FOR_HELD(i) held[i] += load_piece(&row, row.residual, PLACE_OF(i));

  T centre = 0;
  if (HAS_CENTRE) {
    Piece found = NOTHING_FOUND;
    FOR_EXISTING(i) found = with_piece(&row, found, PLACE_OF(i), held[i], pivot);
    centre = join_centres(&row, room, found, pivot);
  }

  Piece totals[2] = {0, 0};
  FOR_EXISTING(i) held[i] = centred(&row, PLACE_OF(i), held[i], centre, totals);
  const T2 scaling = join_totals(&row, room, totals);

  if (index >= rows) return;
  FOR_EXISTING(i) store_piece(&row, PLACE_OF(i), finished(&row, PLACE_OF(i), held[i], scaling));
}

KERNELS(hold_row)
