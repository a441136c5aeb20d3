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
#include "short_lines.h"
#if NVIDIA
#include "ptx.h"
#endif

// Axis 0 of the walk runs along a line, and axis 1 from line to line. A line's further axes are
// those from more_axes up to line_axes, and the rest again run from line to line. View 0 is the
// result's. The axis that quads run along, 0 or 1, counts quads, and has lane_count elements.
#define TEAM_PARAMETERS                                                                         \
  long bundles, long length, long chunk, int chunks, uint blocks, int more_axes, int line_axes, \
      long lane_count, int team_bits, int across, T setting, global uint *partials,             \
      global uint *tickets, WALK_PARAMETERS, global OUT *out INPUTS(AS_PARAMETER)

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

INLINE Member member_of(long bundles, uint blocks, int team_bits, int across) {
  const uint item = get_local_id(0), teams = ITEMS >> team_bits;
  const uint group = get_group_id(0);
  Member m;
  m.chunk = group < blocks ? 0 : group / blocks;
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

// The first quad of a bundle.
typedef struct {
  Place at, step;  // of its first lane, and from lane to lane
  int count;       // of its lines
} Bundle;

INLINE Bundle bundle_of(const Walk* walk, const Member* m, int line_axes, long lane_count) {
  Bundle b;
  long column = m->idle ? 0 : m->bundle;
  b.at = walk->start;
  if (line_axes < walk->rank) {
    const long row = quotient(column, walk->sizes[1]);
    column -= row * walk->sizes[1];
    b.at = seek(walk, b.at, line_axes, walk->rank, row);
  }
  b.at = moved(b.at, step_along(walk, 1), column);
  FOR_VIEWS(view) {
    const long along = walk->strides[view][0], beside = walk->strides[view][1];
    b.step.of[view] = (m->across ? beside : along) >> 2;
  }
  b.count = m->across ? min(lane_count - 4 * column, 4L) : 1;
  return b;
}

// Loads some quads, of count lanes each, that lie a stride apart. Quads and lanes that there are
// not repeat the last.
#define AS_BATCH_ARRAY(name, type, element, view)                                           \
  if ((count == 4) & (step.of[view] == 1) & (((at.of[view] | stride.of[view]) & 3) == 0)) { \
    global const STORED(element)* p = in.name + at.of[view];                                \
    UNROLLED for (int j = 0; j < most; j++) {                                               \
      if (j > 0 && j < quads) p += stride.of[view];                                         \
      READ_VECTOR(element, loaded[j].name, p, 0)                                            \
    }                                                                                       \
  } else {                                                                                  \
    global const STORED(element)* p = in.name + at.of[view];                                \
    UNROLLED for (int j = 0; j < most; j++) {                                               \
      if (j > 0 && j < quads) p += stride.of[view];                                         \
      FOR_LANES(lane)                                                                       \
      loaded[j].name[lane] = READ(element, p, min(lane, count - 1) * step.of[view]);        \
    }                                                                                       \
  }
#define AS_BATCH_SCALAR(name, type)
INLINE void load_quads(Loaded* loaded, int most, int quads, Inputs in, Place at, Place stride,
                       Place step, int count){INPUTS(AS_BATCH)}

// turn is that of the first lane. Only the first count lanes are taken.
INLINE void take_quad(Running* running, const Loaded* loaded, Inputs in, int count, uint turn,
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

// Takes a share of whole quads from start on, along the first axis. Going across, lanes that have
// no line are taken too, and come to nothing.
INLINE void take_straight(Running* running, Inputs in, const Walk* walk, const Bundle* b,
                          long start, Share share, bool across, T setting) {
  const Place none = {{0}}, stride = moved(none, step_along(walk, 0), share.stride);
  Place at = moved(b->at, step_along(walk, 0), start + share.first);
  const uint turns_apart = across ? share.stride : 4 * share.stride;
  uint turn = (across ? 1 : 4) * ((uint)start + share.first);
#pragma nounroll
  for (int left = share.count; left > 0; left -= BATCH) {
    Loaded loaded[BATCH];
    load_quads(loaded, BATCH, left, in, at, stride, b->step, across ? b->count : 4);
    UNROLLED for (int j = 0; j < BATCH; j++) {
      if (j < left) take_quad(running, loaded + j, in, 4, turn, across, setting);
      turn += turns_apart;
    }
    at = moved(at, stride, BATCH);
  }
}

// Takes any share, a quad at a time.
INLINE void take_walking(Running* running, Inputs in, const Walk* walk, const Bundle* b,
                         int more_axes, int line_axes, long start, Share share, long lane_count,
                         bool across, T setting) {
#pragma nounroll
  for (int done = 0; done < share.count; done++) {
    long row = 0, column = start + share.first + done * share.stride;
    Place at = b->at;
    if (more_axes < line_axes) {
      row = quotient(column, walk->sizes[0]);
      column -= row * walk->sizes[0];
      at = seek(walk, at, more_axes, line_axes, row);
    }
    const Place none = {{0}};
    const int count = across ? b->count : min(lane_count - 4 * column, 4L);
    const uint turn = across ? row * walk->sizes[0] + column : row * lane_count + 4 * column;
    Loaded loaded;
    load_quads(&loaded, 1, 1, in, moved(at, step_along(walk, 0), column), none, b->step, count);
    take_quad(running, &loaded, in, count, turn, across, setting);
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

INLINE void finish_lines(global OUT* out, const Value* values, const Bundle* b, const Member* m,
                         T setting) {
  if (m->idle || m->number != 0) return;
  FOR_LANES(lane) {
    if (lane < b->count) finish(out, b->at.of[0] + lane * b->step.of[0], values[lane], setting);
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
  const Member m = member_of(bundles, blocks, team_bits, across);
  const Bundle b = bundle_of(&walk, &m, line_axes, lane_count);
  const long start = m.chunk * chunk;
  const int quads = m.idle ? 0 : min(chunk, length - start);

  Running running[4];
  FOR_LANES(lane) {
    running[lane] = begin(length > 0 ? formula_at(in, b.at, b.step, lane < b.count ? lane : 0) : 0);
  }
  // What does not lie straight is all of a line with several axes, or else a last, short quad.
  Share rest = share_of(&m, quads);
  if (more_axes == line_axes) {
    Share straight = rest;
    const long last = start + rest.first + (rest.count - 1) * rest.stride;
    rest.count = !across && rest.count > 0 && 4 * last + 4 > lane_count;
    rest.first = last - start;
    straight.count -= rest.count;
    take_straight(running, in, &walk, &b, start, straight, across, setting);
  }
  take_walking(running, in, &walk, &b, more_axes, line_axes, start, rest, lane_count, across,
               setting);
  Value values[4];
  FOR_LANES(lane) values[lane] = value_of(running[lane]);
  if (!across) values[0] = join4(values, setting);
  join_team(values, shared, &m, setting);

  if (chunks == 1) {
    finish_lines(out, values, &b, &m, setting);
  } else if (!m.idle && m.number == 0) {
    FOR_LINES(lane, &m) partials_of(partials, &m, bundles, m.chunk)[lane] = values[lane];
  }
#if NVIDIA
  local int last;
  if (tickets == 0 || !is_last(tickets + m.block, chunks, &last)) return;
  take_partials(values, partials, &m, bundles, chunks, setting);
  join_team(values, shared, &m, setting);
  finish_lines(out, values, &b, &m, setting);
#endif
}

#if !NVIDIA
// The end of a reduction whose lines have several chunks. A group takes one block.
GROUP(ITEMS) join_chunks(TEAM_PARAMETERS) {
  local Value shared[4 * ITEMS];
  const Walk walk = WALK;
  const Member m = member_of(bundles, blocks, team_bits, across);
  const Bundle b = bundle_of(&walk, &m, line_axes, lane_count);
  Value values[4];
  take_partials(values, partials, &m, bundles, chunks, setting);
  join_team(values, shared, &m, setting);
  finish_lines(out, values, &b, &m, setting);
}
#endif
