// The kernel of teams.h for short lines along one axis. With so little to do, a work-item would
// spend most of its time on what reduce_chunks must find out first.
#pragma once
#include "quad_formula.h"
#include "short_walk.h"

// Loads the elements of a line that are 0 to 3 teams from first, as far as there are any.
#define AS_SPREAD_ARRAY(name, type, element, view)                                             \
  FOR_LANES(lane) {                                                                            \
    const int i = first + lane * team;                                                         \
    loaded.name[lane] = lane == 0 || i < length ? READ(element, in.name, i * step_##view) : 0; \
  }
#define AS_SPREAD_SCALAR(name, type)

#define STEP_PARAMETER(view) , int step_##view

// The walk goes from line to line, and a team of neighbouring items shares each. Its members take
// the elements in turn, so it has only one if their order matters.
GROUP(ITEMS)
reduce_short(SHORT_WALK_PARAMETERS EACH_VIEW(STEP_PARAMETER), int length, int team_bits, T setting,
             global OUT* out INPUTS(AS_PARAMETER)) {
  local Value shared[ITEMS];
  const ShortWalk walk = SHORT_WALK;
  const int item = get_local_id(0), team = 1 << team_bits, number = item & (team - 1);
  const uint own = (uint)get_group_id(0) * (ITEMS >> team_bits) + (item >> team_bits);
  const uint line = min(own, turns - 1);
  Spot spot;
  find_spots(&spot, &walk, &line, 1);

  const Place none = {{0}};
  Place start = OFFSETS;
  FOR_VIEWS(view) start.of[view] += spot.of[view];
  const Inputs given = {INPUTS(AS_NAME)};
  const Inputs in = inputs_from(given, start);
  Running running = begin(length > 0 ? formula_at(in, none, none, 0) : 0);
#pragma nounroll
  for (int first = number; first < length; first += 4 * team) {
    Loaded loaded;
    INPUTS(AS_SPREAD)
    FOR_LANES(lane) {
      const int i = first + lane * team;
      if (lane == 0 || i < length) take(&running, formula_in(&loaded, in, lane), i, setting);
    }
  }

  Value value = value_of(running);
  if (team > 1) {
    shared[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (number != 0 || own >= turns) return;
  UNROLLED for (int other = 1; other < SHORT_TEAM; other++) {
    if (other >= team) break;
    value = join(value, shared[item + other], setting);
  }
  finish(out, start.of[0], value, setting);
}
