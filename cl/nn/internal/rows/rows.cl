// The three steps of row.h, for the host's OPERATION.
//
// A lane holds a SEGMENT of its elements in registers, or on a CPU in the nearest cache. If that is
// all of its share, it reads the row once. Otherwise each step reads it again, which only a program
// that STREAMS can do. On a GPU, short rows share a group.
#include "row.h"
#if OPERATION == SOFTMAX || OPERATION == LOG_SOFTMAX
#include "softmax.h"
#else
#include "norm.h"
#endif

// These loop over the pieces of a segment. A GPU's loads go over all that it could have.
#if SERIAL
#define SEGMENT ROOM
#define FOR_HELD(i) PLAIN_LOOP for (int i = 0; i * PIECE < row->count; i++)
#define FOR_EXISTING(i) FOR_HELD(i)
#else
#define SEGMENT (HELD_BYTES / (int)sizeof(T) / (1 + STREAMS))  // streaming needs registers too
#define FOR_HELD(i) UNROLLED for (int i = 0; i < SEGMENT / PIECE; i++)
#define FOR_EXISTING(i) FOR_HELD(i) if (i * PIECE < row->count)
#endif

// Goes to a segment, and reports whether there is one.
INLINE bool go_to(Row* row, Count start) {
  row->start = start;
  row->count = min(row->own - start, (Count)SEGMENT);
  return STREAMS ? start < row->most : start == 0;
}
#define FOR_SEGMENTS PLAIN_LOOP for (Count start = 0; go_to(row, start); start += SEGMENT)

// A GPU streams only rows that do not fit, or whose steps are too long for an int.
INLINE bool reads_again(const Row* row) { return STREAMS && (!SERIAL || row->most > SEGMENT); }

INLINE void load_segment(const Row* row, Piece* held) {
  FOR_HELD(i) held[i] = load_piece(row, row->x, i * PIECE);
  if (USES(row->residual)) FOR_HELD(i) held[i] += load_piece(row, row->residual, i * PIECE);
}

INLINE T find_centre(Row* row, Piece* held, local T2* room) {
  const T nothing = BY_MAXIMUM ? -INFINITY : 0;
  Piece found = nothing;
  FOR_SEGMENTS {
    load_segment(row, held);
    Piece part = nothing;
    FOR_EXISTING(i) {
      const Piece term = only_existing(row, i * PIECE, term_of(row, held[i]), nothing);
      part = JOINED(part, term, BY_MAXIMUM);
    }
    found = STREAMS ? JOINED(found, part, BY_MAXIMUM) : part;
  }
  const T2 own = (T2)(across_piece(found, BY_MAXIMUM), 0);
  return centre_of(row, across_lanes(row, room, own, BY_MAXIMUM).x);
}

// Takes the centre from a segment, and returns its totals.
INLINE T2 centre_segment(const Row* row, Piece* held, T centre) {
  Piece totals[2] = {0, 0};
  FOR_EXISTING(i) held[i] = centred(row, i * PIECE, held[i], centre, totals);
  return (T2)(across_piece(totals[0], false), across_piece(totals[1], false));
}

// What rounding loses of one segment's totals goes into the next (Kahan), which keeps a long row
// accurate.
INLINE T2 find_scaling(Row* row, Piece* held, local T2* room, T centre) {
  T2 totals = 0, lost = 0;
  FOR_SEGMENTS {
    if (!HAS_CENTRE || reads_again(row)) load_segment(row, held);
    const T2 term = centre_segment(row, held, centre) + lost, sum = totals + term;
    lost = term - (sum - totals);
    totals = sum;
  }
  return scaling_of(row, across_lanes(row, room, totals, false));
}

// A GPU waits for the gain and the bias of all its floats at once. Halves come in fewer pieces, and
// take more instructions, so it pays to pass over those that do not exist.
INLINE void finish_segment(const Row* row, Piece* held, T2 scaling) {
#if SERIAL || IS_HALF(U)
  FOR_EXISTING(i) {
    Piece values = scaled(row, held[i], scaling);
    if (USES(row->gain)) values *= load_piece(row, row->gain, i * PIECE);
    if (USES(row->bias)) values += load_piece(row, row->bias, i * PIECE);
    store_piece(row, i * PIECE, values);
  }
#else
  FOR_HELD(i) held[i] = scaled(row, held[i], scaling);
  if (USES(row->gain)) FOR_HELD(i) held[i] *= load_piece(row, row->gain, i * PIECE);
  if (USES(row->bias)) FOR_HELD(i) held[i] += load_piece(row, row->bias, i * PIECE);
  FOR_EXISTING(i) store_piece(row, i * PIECE, held[i]);
#endif
}

INLINE void normalise(Row* row, local T2* room, bool writes) {
  Piece held[SEGMENT / PIECE];
  const T centre = HAS_CENTRE ? find_centre(row, held, room) : 0;
  const T2 scaling = find_scaling(row, held, room, centre);
  FOR_SEGMENTS {
    if (reads_again(row)) {
      load_segment(row, held);
      centre_segment(row, held, centre);
    }
    if (writes) finish_segment(row, held, scaling);
  }
}

#if SERIAL
// Each group takes some consecutive rows.
LONE_GROUP(ITEMS) normalise_rows(PARAMETERS, int in_vectors) {
  const long group = get_group_id(0), groups = get_num_groups(0), end = rows * (group + 1) / groups;
  PLAIN_LOOP for (long index = rows * group / groups; index < end; index++) {
    Row row;
    find_row(&row, index, in_vectors, ARGUMENTS);
    normalise(&row, 0, true);
  }
}
#else
// The last rows go first, since the kernel that wrote them has left those in the cache. Lanes that
// have no row repeat the last one, since all must come to the barriers.
INLINE void normalise_own_row(local T2* room, bool in_vectors, PARAMETERS) {
  const long group = get_num_groups(0) - 1 - get_group_id(0);
  const long index = (group * GROUP_ITEMS + get_local_id(0)) >> log2_of(LANES);
  Row row;
  find_row(&row, min(index, rows - 1), in_vectors, ARGUMENTS);
  normalise(&row, room, index < rows);
}

// Each way that rows can lie has a kernel, which needs only its own registers.
GROUP(GROUP_ITEMS) by_vectors(PARAMETERS) {
  local T2 room[ROOM_OF_LANES];
  normalise_own_row(room, true, ARGUMENTS);
}

GROUP(GROUP_ITEMS) by_elements(PARAMETERS) {
  local T2 room[ROOM_OF_LANES];
  normalise_own_row(room, false, ARGUMENTS);
}
#endif
