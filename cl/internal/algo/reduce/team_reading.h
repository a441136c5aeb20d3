// How a member of a team in teams.h takes its share of the elements.
#pragma once
#include "quad_formula.h"
#include "team_members.h"

// The quads whose loads an item has in flight together. Those of single bytes are short, so they
// are more.
enum { BATCH = sizeof(Loaded) <= sizeof(int) + 4 ? 8 : VIEWS <= 3 ? 4 : 1 };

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
