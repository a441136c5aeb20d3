// One pass of a reduction of FORMULA, for CPUs. A task is one chunk of a band of neighbouring
// lines. Lines with long, dense runs are taken one by one. Others go through tiles together, in
// which each line is a column.
#include "reduce_runs.h"
#include "reduce_tiles.h"

// How many lines make a band. It matches band in plan_serial.go.
INLINE int band_width(long neighbours, long run, bool across, bool has_long_runs) {
  const long elements = has_long_runs ? RUN : TILE;
  return min(neighbours, across ? TILE : max(quotient(elements, max(run, 1L)), 1L));
}

OUT_OF_LINE void reduce_tasks(global T* out, const Inputs* inputs, const Walk* walk, long tasks,
                              long length, long lines, long chunk, int line_axes, bool across,
                              long first_task, long stride) {
  const Inputs in = *inputs;
  const long neighbours = line_axes < walk->rank ? walk->sizes[line_axes] : 1;
  const bool has_long_runs =
      !across && is_unit(step_along(walk, 0), 1) && walk->sizes[0] >= LONG_RUN;
  const int width = band_width(neighbours, walk->sizes[0], across, has_long_runs);
  const bool in_place = !PREFERS_TILES && (has_long_runs || !COMMUTATIVE && width == 1);
  const Place next_line = step_along(walk, line_axes % MAX_AXES);

  PLAIN_LOOP for (long task = first_task; task < tasks; task += stride) {
    const Band band = band_of(task, neighbours, width);
    const int together = has_long_runs ? 1 : band.width;
    Chunk c = chunk_at(walk, band.first, length, lines, chunk, line_axes);
    PLAIN_LOOP for (int line = 0; line < band.width; line += together) {
      if (in_place) {
        out[c.result] = reduce_runs(in, walk, c, line_axes);
      } else {
        reduce_tiles(out, in, walk, c, line_axes, together);
      }
      c.line = moved(c.line, next_line, 1);
      c.result += next_line.of[0];
    }
  }
}

GROUP(1) reduce(PASS_PARAMETERS, global T* out INPUTS(AS_PARAMETER)) {
  const Inputs in = {INPUTS(AS_NAME)};
  const Walk walk = WALK;
  reduce_tasks(out, &in, &walk, tasks, length, lines, chunk, line_axes, across, get_group_id(0),
               get_num_groups(0));
}
