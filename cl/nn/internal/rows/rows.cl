// The kernels that take the three steps of row.h. A GPU's lanes hold a row in registers if it fits.
// Otherwise each step reads it again, which on a CPU is from the cache.
#include "row.h"
#if OPERATION == SOFTMAX || OPERATION == LOG_SOFTMAX
#include "softmax.h"
#else
#include "norm.h"
#endif

#define NOTHING_FOUND (BY_MAXIMUM ? -INFINITY : 0)

// Takes a piece into what the first step has found.
INLINE Piece with_piece(const Row* row, Piece found, long piece, Piece values, T pivot) {
  values = only_existing(row, piece, values - pivot, NOTHING_FOUND);
  return JOINED(found, values, BY_MAXIMUM);
}

INLINE T join_centres(const Row* row, local T2* room, Piece found, T pivot) {
  const T2 own = (T2)(across_piece(found, BY_MAXIMUM), 0);
  return centre_of(row, pivot, across_lanes(row, room, own, BY_MAXIMUM).x);
}

INLINE T2 join_totals(const Row* row, local T2* room, const Piece totals[2]) {
  const T2 own = (T2)(across_piece(totals[0], false), across_piece(totals[1], false));
  return scaling_of(row, across_lanes(row, room, own, false));
}

#if !SERIAL
#define HELD_PIECES (HELD_BYTES / (int)sizeof(Piece))
#define FOR_HELD(i) UNROLLED for (int i = 0; i < HELD_PIECES; i++)
#define PLACE_OF(i) (first_piece(row) + (i)*between_pieces(row))
#define FOR_HELD_THAT_EXIST(i) FOR_HELD(i) if (PLACE_OF(i) < row->length)

// All loads come before the first use, so that their delays overlap.
INLINE void hold_line(Piece held[HELD_PIECES], const Row* row, Line line, bool adds) {
  StoredPiece stored[HELD_PIECES];
  FOR_HELD(i) stored[i] = load_stored(row, line, PLACE_OF(i));
  FOR_HELD(i) held[i] = adds ? held[i] + widened(stored[i]) : widened(stored[i]);
}

INLINE void normalise_held(const Row* row, local T2* room) {
  Piece held[HELD_PIECES];
  hold_line(held, row, row->x, false);
  if (HAS_RESIDUAL(row)) hold_line(held, row, row->residual, true);

  T centre = 0;
  if (HAS_CENTRE) {
    const T pivot = pivot_of(row);
    Piece found = NOTHING_FOUND;
    FOR_HELD_THAT_EXIST(i) found = with_piece(row, found, PLACE_OF(i), held[i], pivot);
    centre = join_centres(row, room, found, pivot);
  }

  Piece totals[2] = {0, 0};
  FOR_HELD_THAT_EXIST(i) held[i] = centred(row, PLACE_OF(i), held[i], centre, totals);
  const T2 scaling = join_totals(row, room, totals);

  FOR_HELD_THAT_EXIST(i) {
    store_piece(row, PLACE_OF(i), finished(row, PLACE_OF(i), held[i], scaling));
  }
}

// NVIDIA's compiler makes a version for each way that a row can lie.
#if NVIDIA
#define EITHER_WAY(normalise, row, room) \
  if (row.in_vectors) {                  \
    row.in_vectors = true;               \
    normalise(&row, room);               \
  } else {                               \
    row.in_vectors = false;              \
    normalise(&row, room);               \
  }
#else
#define EITHER_WAY(normalise, row, room) normalise(&row, room)
#endif

#define HOLDING_KERNEL(name, items)                                                            \
  GROUP(items) name(PARAMETERS) {                                                              \
    DECLARE_ROOM(room);                                                                        \
    const long index = ((long)get_group_id(0) * items + get_local_id(0)) >> (31 - clz(lanes)); \
    DECLARE_ROW(row, index);                                                                   \
    row.length = (int)row.length; /* so that the compiler compares only 32 bits */             \
    EITHER_WAY(normalise_held, row, room);                                                     \
  }

HOLDING_KERNEL(hold_rows, ITEMS)
#if NVIDIA
HOLDING_KERNEL(hold_long_rows, WIDE_ITEMS)
#endif
#endif

// Sums are taken in stretches of so many pieces, which keeps those of a long row accurate.
#define STRETCH 64
#define FOR_STRETCHES(start)                                          \
  PLAIN_LOOP for (long start = first_piece(row); start < row->length; \
                  start += STRETCH * between_pieces(row))
#define FOR_PIECES(piece, start)                                                 \
  PLAIN_LOOP for (long piece = start,                                            \
                  end = min(start + STRETCH * between_pieces(row), row->length); \
                  piece < end; piece += between_pieces(row))

INLINE Piece input_at(const Row* row, long piece) {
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

  Piece totals[2] = {0, 0};
  FOR_STRETCHES(start) {
    Piece parts[2] = {0, 0};
    FOR_PIECES(piece, start) centred(row, piece, input_at(row, piece), centre, parts);
    totals[0] += parts[0];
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
LONE_GROUP(ITEMS) stream_rows(PARAMETERS) {
  DECLARE_ROOM(room);
  const long group = get_group_id(0), groups = get_num_groups(0);
  PLAIN_LOOP for (long index = rows * group / groups; index < rows * (group + 1) / groups;
                  index++) {
    DECLARE_ROW(row, index);
    normalise_streamed(&row, room);
  }
}
#else
GROUP(NVIDIA ? WIDE_ITEMS : ITEMS) stream_rows(PARAMETERS) {
  DECLARE_ROOM(room);
  DECLARE_ROW(row, (long)get_group_id(0));
  EITHER_WAY(normalise_streamed, row, room);
}
#endif
