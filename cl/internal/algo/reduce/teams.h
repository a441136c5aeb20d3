// The kernels of every reduction on a GPU; see teams.go.
//
// A team of work-items shares one chunk of a line, a quad at a time. If the pass goes across, a
// quad has one element of each of four neighbouring lines instead. Each lane keeps a running
// result, and the team then joins them in a tree. If lines have several chunks, their values are
// joined in the same way. Nothing depends on timing, so the result repeats exactly.
//
// The file that includes this one defines:
//
//   Running, Value   a lane's running result, and what it comes to
//   ANY_ORDER        whether a line's elements may be taken in any order
//   begin(first)     a running result of nothing, given the line's first element
//   take(&running, x, turn, setting), value_of(running)
//   nothing(), join(earlier, later, setting)
//   finish(out, i, value, setting), to an array of OUT; setting is a T that the host passes
#pragma once
#include "quad_formula.h"
#if NVIDIA
#include "ptx.h"
#endif

// The walk's first line_axes run along a line, and view 0 is the result's. The axis that a quad
// runs along counts quads, and has lane_count elements.
#define TEAM_PARAMETERS                                                                  \
  long bundles, long length, long chunk, int chunks, int line_axes, long lane_count,     \
      int team_bits, int across, T setting, global uint *partials, global uint *tickets, \
      WALK_PARAMETERS, global OUT *out INPUTS(AS_PARAMETER)

// The quads whose loads an item has in flight together.
#define BATCH (VIEWS <= 3 ? 4 : 1)

// A bundle is the lines of one team: four if the pass goes across, and else one. A team's members
// are neighbours, or if the pass goes across, the teams are, so that either way neighbouring items
// read neighbouring memory.
typedef struct {
  long bundle;
  int block, chunk;  // the group's bundles, and its part of them
  int number;        // in its team
  int spacing;       // the items from one member to the next
  int team_bits;
  bool across, idle;
} Member;

INLINE Member member_of(long bundles, int chunks, int team_bits, int across) {
  const uint item = get_local_id(0), teams = ITEMS >> team_bits;
  const uint blocks = get_num_groups(0) / (uint)chunks, group = get_group_id(0);
  Member m;
  m.chunk = group / blocks;
  m.block = group - m.chunk * blocks;
  m.bundle = (long)(uint)m.block * teams + (across ? item & (teams - 1) : item >> team_bits);
  m.number = across ? (item << team_bits) / ITEMS : item & ((1 << team_bits) - 1);
  m.spacing = across ? teams : 1;
  m.team_bits = team_bits;
  m.across = across;
  m.idle = m.bundle >= bundles;
  return m;
}

// A member's part of some things: every so many, or if their order matters, a stretch.
typedef struct {
  int first, stride, count;
} Share;

INLINE Share share_of(const Member* m, int things) {
  const int team = 1 << m->team_bits, most = (things + team - 1) >> m->team_bits;
  const Share spread = {m->number, team, (things - m->number + team - 1) >> m->team_bits};
  const Share stretch = {m->number * most, 1, min(most, things - m->number * most)};
  return ANY_ORDER ? spread : stretch;
}

// The lines of a bundle, as the lanes of their first quad.
INLINE Quad lines_of(const Walk* walk, const Member* m, int line_axes, long lane_count) {
  const int lane_axis = m->across ? line_axes : 0;
  Place step = step_along(walk, 0);
  UNROLLED for (int axis = 1; axis < MAX_AXES; axis++) {
    if (axis == lane_axis) step = step_along(walk, axis);
  }
  FOR_VIEWS(view) step.of[view] >>= 2;
  const long bundle = m->idle ? 0 : m->bundle, quads = (lane_count + 3) / 4;
  int count = 1;
  if (m->across) count = min(lane_count - 4 * (bundle - quotient(bundle, quads) * quads), 4L);
  return quad_along(seek(walk, walk->start, line_axes, walk->rank, bundle), step, count);
}

// turn is that of the first lane.
INLINE void take_quad(Running* running, const Loaded* loaded, Inputs in, int count, int turn,
                      bool across, T setting) {
  FOR_LANES(lane) {
    const T x = formula_in(loaded, in, lane);
    if (lane >= count) continue;
    if (ANY_ORDER || across) {
      take(running + lane, x, across ? turn : turn + lane, setting);
    } else {
      take(running, x, turn + lane, setting);
    }
  }
}

// Takes a member's share of the turns from start on, of lines with one axis.
INLINE void take_straight(Running* running, Inputs in, const Walk* walk, const Quad* lines,
                          long start, Share share, long lane_count, bool across, T setting) {
  const Place origin = moved(lines->at, step_along(walk, 0), start);
  const int elements = min(lane_count - 4 * start, (long)INT_MAX);
#pragma nounroll
  for (int done = 0; done < share.count; done += BATCH) {
    Loaded loaded[BATCH];
    int counts[BATCH];
    UNROLLED for (int j = 0; j < BATCH; j++) {
      const int i = share.first + min(done + j, share.count - 1) * share.stride;
      const int count = across ? lines->count : min(elements - 4 * i, 4);
      const Quad quad = quad_along(moved(origin, step_along(walk, 0), i), lines->step, count);
      load_quad(loaded + j, in, &quad);
      counts[j] = done + j < share.count ? count : 0;
    }
    UNROLLED for (int j = 0; j < BATCH; j++) {
      const uint i = start + share.first + (done + j) * share.stride;
      take_quad(running, loaded + j, in, counts[j], across ? i : 4 * i, across, setting);
    }
  }
}

// The same for lines with several axes.
INLINE void take_walking(Running* running, Inputs in, const Walk* walk, const Quad* lines,
                         int line_axes, long start, Share share, long lane_count, bool across,
                         T setting) {
#pragma nounroll
  for (int done = 0; done < share.count; done++) {
    const long i = start + share.first + done * share.stride;
    const long row = quotient(i, walk->sizes[0]), column = i - row * walk->sizes[0];
    const Place at = moved(seek(walk, lines->at, 1, line_axes, row), step_along(walk, 0), column);
    const int count = across ? lines->count : min(lane_count - 4 * column, 4L);
    const Quad quad = quad_along(at, lines->step, count);
    Loaded loaded;
    load_quad(&loaded, in, &quad);
    take_quad(running, &loaded, in, count, across ? i : row * lane_count + 4 * column, across,
              setting);
  }
}

// Loops over the lanes that are lines of their own.
#define FOR_LINES(lane, m) FOR_LANES(lane) if (lane == 0 || (m)->across)

INLINE Value join4(const Value* v, T setting) {
  return join(join(v[0], v[1], setting), join(v[2], v[3], setting), setting);
}

// Joins the members' values in a tree, for member 0. Every item of the group must come here.
INLINE void join_team(Value* values, local Value* shared, const Member* m, T setting) {
  const int item = get_local_id(0);
#pragma nounroll
  for (int level = 0; level < m->team_bits; level++) {
    const int reach = 1 << (ANY_ORDER ? m->team_bits - 1 - level : level);
    const int place = ANY_ORDER ? m->number & -reach : m->number & (2 * reach - 1);
    if (place == reach) FOR_LINES(lane, m) shared[lane * ITEMS + item] = values[lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (place == 0) {
      FOR_LINES(lane, m) {
        values[lane] =
            join(values[lane], shared[lane * ITEMS + item + reach * m->spacing], setting);
      }
    }
  }
}

// Where the values of a bundle's chunk are kept.
INLINE global Value* partials_of(global uint* partials, const Member* m, long bundles, int chunk) {
  return (global Value*)partials + (chunk * bundles + m->bundle) * (m->across ? 4 : 1);
}

// Gives each member its share of the chunks' values.
INLINE void take_partials(Value* values, global uint* partials, const Member* m, long bundles,
                          int chunks, T setting) {
  const Share share = share_of(m, m->idle ? 0 : chunks);
  FOR_LANES(lane) values[lane] = nothing();
#pragma nounroll
  for (int done = 0; done < share.count; done += 4) {
    FOR_LANES(lane) {
      Value four[4];
      UNROLLED for (int j = 0; j < 4; j++) {  // a load without a branch does not wait for the last
        const int chunk = share.first + min(done + j, share.count - 1) * share.stride;
        const Value value = partials_of(partials, m, bundles, chunk)[m->across ? lane : 0];
        four[j] = done + j < share.count ? value : nothing();
      }
      values[lane] = join(values[lane], join4(four, setting), setting);
    }
  }
}

INLINE void finish_lines(global OUT* out, const Value* values, const Quad* lines, const Member* m,
                         T setting) {
  if (m->idle || m->number != 0) return;
  FOR_LANES(lane) {
    if (lane < lines->count) finish(out, lane_in(lines, 0, lane), values[lane], setting);
  }
}

#if NVIDIA
// Whether this group is the last of its block's to have stored its values. That one clears the
// ticket.
INLINE bool is_last(global uint* ticket, int chunks, local int* last) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    device_fence();
    *last = atomic_inc(ticket) == chunks - 1;
    device_fence();
    if (*last) *ticket = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *last;
}
#endif

GROUP(ITEMS) reduce_chunks(TEAM_PARAMETERS) {
  local Value shared[4 * ITEMS];
  const Inputs in = {INPUTS(AS_NAME)};
  const Walk walk = WALK;
  const Member m = member_of(bundles, chunks, team_bits, across);
  const Quad lines = lines_of(&walk, &m, line_axes, lane_count);
  const long start = m.chunk * chunk;
  const Share share = share_of(&m, m.idle ? 0 : min(chunk, length - start));

  Running running[4];
  FOR_LANES(lane) {
    running[lane] =
        begin(length > 0 ? formula_at(in, lines.at, lines.step, lane < lines.count ? lane : 0) : 0);
  }
  if (line_axes == 1) {
    take_straight(running, in, &walk, &lines, start, share, lane_count, across, setting);
  } else {
    take_walking(running, in, &walk, &lines, line_axes, start, share, lane_count, across, setting);
  }
  Value values[4];
  FOR_LANES(lane) values[lane] = value_of(running[lane]);
  if (!across) values[0] = join4(values, setting);
  join_team(values, shared, &m, setting);

  if (chunks == 1) {
    finish_lines(out, values, &lines, &m, setting);
  } else if (!m.idle && m.number == 0) {
    FOR_LINES(lane, &m) partials_of(partials, &m, bundles, m.chunk)[lane] = values[lane];
  }
#if NVIDIA
  local int last;
  if (tickets == 0 || !is_last(tickets + m.block, chunks, &last)) return;
  take_partials(values, partials, &m, bundles, chunks, setting);
  join_team(values, shared, &m, setting);
  finish_lines(out, values, &lines, &m, setting);
#endif
}

#if !NVIDIA
// The end of a reduction whose lines have several chunks. A group takes one block.
GROUP(ITEMS) join_chunks(TEAM_PARAMETERS) {
  local Value shared[4 * ITEMS];
  const Walk walk = WALK;
  const Member m = member_of(bundles, 1, team_bits, across);
  const Quad lines = lines_of(&walk, &m, line_axes, lane_count);
  Value values[4];
  take_partials(values, partials, &m, bundles, chunks, setting);
  join_team(values, shared, &m, setting);
  finish_lines(out, values, &lines, &m, setting);
}
#endif

// An item takes a whole line along one axis, of a few elements. Doing so little, it would spend
// most of its time on what reduce_chunks must find out first. Here the walk counts elements.
GROUP(ITEMS)
reduce_short(long lines, int length, T setting, WALK_PARAMETERS,
             global OUT* out INPUTS(AS_PARAMETER)) {
  const Inputs in = {INPUTS(AS_NAME)};
  const Walk walk = WALK;
  FOR_EACH(task, lines) {
    const Place line = seek(&walk, walk.start, 1, walk.rank, task), step = step_along(&walk, 0);
    Running running = begin(length > 0 ? formula_at(in, line, step, 0) : 0);
    UNROLLED_BY_4 for (int i = 0; i < length; i++) {
      take(&running, formula_at(in, line, step, i), i, setting);
    }
    finish(out, line.of[0], value_of(running), setting);
  }
}
