// Which lines a work-item of teams.h takes part in, and which part it takes.
#pragma once
#include "walk.h"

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
