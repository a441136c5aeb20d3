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
#include "short_lines.h"
#include "team_reading.h"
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
