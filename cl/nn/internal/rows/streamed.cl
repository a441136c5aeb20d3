// Rows of any length, which each step reads again. On a CPU, that is from the cache.
#define Column long
#include "steps.h"

// Sums are taken in stretches of so many pieces, which keeps those of a long row accurate.
#define STRETCH 64
#define FOR_STRETCHES(start)                                          \
  PLAIN_LOOP for (long start = first_piece(row); start < row->length; \
                  start += STRETCH * between_pieces(row))
#if SERIAL
#define PIECE_LOOP PLAIN_LOOP
#else
#define PIECE_LOOP UNROLLED_BY_4
#endif
#define FOR_PIECES(piece, start)                                                 \
  PIECE_LOOP for (long piece = start,                                            \
                  end = min(start + STRETCH * between_pieces(row), row->length); \
                  piece < end; piece += between_pieces(row))

// Adds a term, and keeps what rounding lost for the next (Kahan).
INLINE void add_carefully(Piece* total, Piece* lost, Piece term) {
  const Piece sum = *total + (term + *lost);
  *lost = (term + *lost) - (sum - *total);
  *total = sum;
}

INLINE Piece input_at(const Row* row, Column piece) {
  const Piece x = load_piece(row, row->x, piece);
  return HAS_RESIDUAL(row) ? x + load_piece(row, row->residual, piece) : x;
}

INLINE void normalise_streamed(const Row* row, local T2* room) {
  T centre = 0;
  if (HAS_CENTRE) {
    const T pivot = pivot_of(row);
    Piece found = NOTHING_FOUND;
    FOR_STRETCHES(start) {
      Piece part = NOTHING_FOUND;
      FOR_PIECES(piece, start) part = with_piece(row, part, piece, input_at(row, piece), pivot);
      found = JOINED(found, part, BY_MAXIMUM);
    }
    centre = join_centres(row, room, found, pivot);
  }

  Piece totals[2] = {0, 0}, lost = 0;
  FOR_STRETCHES(start) {
    Piece parts[2] = {0, 0};
    FOR_PIECES(piece, start) centred(row, piece, input_at(row, piece), centre, parts);
    add_carefully(&totals[0], &lost, parts[0]);
    totals[1] += parts[1];
  }
  const T2 scaling = join_totals(row, room, totals);

  FOR_STRETCHES(start) FOR_PIECES(piece, start) {
    Piece unused[2] = {0, 0};
    const Piece values = centred(row, piece, input_at(row, piece), centre, unused);
    store_piece(row, piece, finished(row, piece, values, scaling));
  }
}

#if SERIAL
// Each group takes some consecutive rows.
LONE_GROUP(ITEMS) normalise(PARAMETERS) {
  DECLARE_ROOM(room);
  const long group = get_group_id(0), groups = get_num_groups(0), end = rows * (group + 1) / groups;
  PLAIN_LOOP for (long index = rows * group / groups; index < end; index++) {
    DECLARE_ROW(row, index);
    normalise_streamed(&row, room);
  }
}
#else
INLINE void stream_row(local T2* room, PARAMETERS) {
  DECLARE_ROW(row, (long)get_group_id(0));
  normalise_streamed(&row, room);
}

KERNELS(stream_row)
#endif
