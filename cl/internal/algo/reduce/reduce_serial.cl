// One pass of a reduction of FORMULA, for CPUs. A task is one chunk of a band of neighbouring
// lines. Lines with long, dense runs are taken one by one. Others go through tiles together, in
// which each line is a column.
#include "reduce_runs.h"
#include "reduce_tiles.h"

// What serial.go calls a pass.
typedef struct {
  long tasks, length, lines, chunk;
  int line_axes, band;
  bool has_long_runs;
  T divisor;  // of a sum of floats
} Pass;

INLINE void divide_results(global T* results, long step, int count, T divisor) {
#if COMPENSATED
  if (divisor == 1) return;
  PLAIN_LOOP for (int i = 0; i < count; i++) results[i * step] =
      divide_closely(results[i * step], divisor);
#endif
}

OUT_OF_LINE void reduce_tasks(global T* out, const Inputs* inputs, const Walk* walk,
                              const Pass* pass, long first_task, long stride) {
  const Inputs in = *inputs;
  const Pass p = *pass;
  const long neighbours = p.line_axes < walk->rank ? walk->sizes[p.line_axes] : 1;
  const bool in_place = !PREFERS_TILES && (p.has_long_runs || (!COMMUTATIVE && p.band == 1));
  const Place next_line = step_along(walk, p.line_axes % MAX_AXES);

  PLAIN_LOOP for (long task = first_task; task < p.tasks; task += stride) {
    const Band band = band_of(task, neighbours, p.band);
    const int together = p.has_long_runs ? 1 : band.width;
    Chunk c = chunk_at(walk, band.first, p.length, p.lines, p.chunk, p.line_axes);
    global T* results = out + c.result;
    PLAIN_LOOP for (int line = 0; line < band.width; line += together) {
      if (in_place) {
        out[c.result] = reduce_runs(in, walk, c, p.line_axes);
      } else {
        reduce_tiles(out, in, walk, c, p.line_axes, together);
      }
      c.line = moved(c.line, next_line, 1);
      c.result += next_line.of[0];
    }
    divide_results(results, next_line.of[0], band.width, p.divisor);
  }
}

GROUP(1)
reduce(long tasks, long length, long lines, long chunk, int line_axes, int band, int has_long_runs,
       T divisor, WALK_PARAMETERS, global T* out INPUTS(AS_PARAMETER)) {
  const Inputs in = {INPUTS(AS_NAME)};
  const Walk walk = WALK;
  const Pass pass = {tasks, length, lines, chunk, line_axes, band, has_long_runs, divisor};
  reduce_tasks(out, &in, &walk, &pass, get_group_id(0), get_num_groups(0));
}
