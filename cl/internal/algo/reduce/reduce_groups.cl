// One pass of a reduction of FORMULA, for GPUs. The members of a team take the elements of a chunk
// in turn, by vectors where they can, and then join their results. Nothing depends on timing, so
// the result repeats exactly.
#include "op.h"
#include "pass.h"
#include "quad.h"

// Whether every input has whole vectors along the line.
INLINE bool has_vectors(Place line, Place step) {
  bool all = true;
  FOR_VIEWS(view) all &= view == 0 || has_vector(line, step, 4, view);
  return all;
}

INLINE T combine4(const T* x) { return combine(combine(x[0], x[1]), combine(x[2], x[3])); }

// How many of count things a member gets. A loop of so many turns unrolls without a division.
INLINE int share_of(int count, int number, int team_bits) {
  return (count - number + (1 << team_bits) - 1) >> team_bits;
}

// A member's share of a chunk, whose start is a multiple of four.
INLINE T reduce_share(Inputs in, const Walk* walk, Chunk c, int line_axes, int number,
                      int team_bits) {
  const Place step = step_along(walk, 0), first = moved(c.line, step, c.start);
  const int count = c.end - c.start;
  T total = identity(), error = 0;
  if (line_axes > 1) {
#pragma nounroll
    for (int i = number; i < count; i += 1 << team_bits) {
      const Place at = seek(walk, c.line, 0, line_axes, c.start + i);
      accumulate(&total, &error, formula_at(in, at, step, 0));
    }
    return settled(total, error);
  }

  const int vectors = count >= 4 && has_vectors(c.line, step) ? count / 4 : 0;
  const int own_vectors = share_of(vectors, number, team_bits);
  UNROLLED_BY_4 for (int i = 0; i < own_vectors; i++) {
    T x[4];
    formula4_at(x, in, moved(first, unit_step(), 4 * (number + (i << team_bits))), step, 4, true);
    accumulate(&total, &error, combine4(x));
  }
  const Place rest = moved(first, step, 4 * vectors + number);
  const int own_rest = share_of(count - 4 * vectors, number, team_bits);
#pragma nounroll
  for (int i = 0; i < own_rest; i += 4) {
    T x[4];
    UNROLLED for (int j = 0; j < 4; j++) {  // a load without a branch does not wait for the last
      const T value = formula_at(in, rest, step, min(i + j, own_rest - 1) << team_bits);
      x[j] = i + j < own_rest ? value : identity();
    }
    accumulate(&total, &error, combine4(x));
  }
  return settled(total, error);
}

GROUP(ITEMS) reduce_teams(PASS_PARAMETERS, global T* out INPUTS(AS_PARAMETER)) {
  local T shared[ITEMS];
  const Inputs in = {INPUTS(AS_NAME)};
  const Walk walk = WALK;
  const Member member = member_of_team(team_bits, across);
  const Chunk c = chunk_at(&walk, member.task, length, lines, chunk, line_axes);
  T total = identity();
  if (member.task < tasks) {
    total = reduce_share(in, &walk, c, line_axes, member.number, team_bits);
  }
  JOIN_TEAM(combine, total, shared, member, team_bits)
  if (member.task < tasks && member.number == 0) out[c.result] = total;
}

// An item takes a whole line along one axis, which is too short to need compensation. Doing so
// little, it would spend most of its time on what reduce_teams must find out first.
GROUP(ITEMS) reduce_short(PASS_PARAMETERS, global T* out INPUTS(AS_PARAMETER)) {
  const Inputs in = {INPUTS(AS_NAME)};
  const Walk walk = WALK;
  FOR_EACH(task, tasks) {
    const Place line = seek(&walk, walk.start, 1, walk.rank, task), step = step_along(&walk, 0);
    T total = identity();
    UNROLLED_BY_4 for (int i = 0; i < (int)length; i++) {
      total = combine(total, formula_at(in, line, step, i));
    }
    out[line.of[0]] = total;
  }
}
