// One pass of arg-min or arg-max, for CPUs. Each chunk becomes its best value and that value's
// index. The first pass has no indices to read, and the last no values to write.
//
// Elements are compared by integer scores, of which the compiler makes vector code. Along a line, a
// block's top score is found first, and its place only if it beats all before it.
#include "key.h"
#include "loops.h"
#include "walk.h"

#define PARAMETERS                                                                           \
  long tasks, long length, long lines, long chunk, int band, int line_axes, WALK_PARAMETERS, \
      global const T *values, global const int *indices, int largest, global T *best,        \
      global int *where

// The views of the walk.
enum { RESULT, INPUT };

#define BLOCK 512

// The lowest wins. NaN beats every number, and the two zeros are equal.
INLINE Key score_of(T x, bool largest) {
  const Key flip = largest ? LAST_KEY : 0;
#if IS_FLOAT(T)
  const Key bits = PASTE(as_, BITS(T))(x), magnitude = bits & ~KEY_SIGN;
  const Key rising = bits == magnitude ? KEY_SIGN + magnitude : KEY_SIGN - magnitude;
  return x != x ? 0 : rising ^ flip;
#else
  return (Key)x ^ ((T)-1 < 0 ? KEY_SIGN : 0) ^ flip;
#endif
}

typedef struct {
  Key score;
  long turn;  // -1 for none
} Found;

INLINE void search_block(Found* found, global const T* x, long step, int count, long turn,
                         bool largest) {
  Key top = LAST_KEY;
  VECTOR_LOOP
  for (int i = 0; i < count; i++) {
    const Key score = score_of(x[i * step], largest);
    top = score < top ? score : top;
  }
  if (found->turn >= 0 && top >= found->score) return;
  int first = count;
  VECTOR_LOOP
  for (int i = 0; i < count; i++) {
    const int place = score_of(x[i * step], largest) == top ? i : count;
    first = place < first ? place : first;
  }
  found->score = top;
  found->turn = turn + first;
}

// A task is a band of lines, which are neighbours along the axis after a line's, in one chunk.
typedef struct {
  Place at, step;  // of the first line, and from one line to the next
  int width;
  long start, end;  // the chunk's turns
  long results;     // where the chunk's results start
} Task;

INLINE Task task_at(const Walk* walk, long task, long length, long lines, long chunk, int width,
                    int line_axes) {
  const Band band = band_of(task, line_axes < walk->rank ? walk->sizes[line_axes] : 1, width);
  const long number = quotient(band.first, lines), start = number * chunk;
  const Place at = seek(walk, walk->start, line_axes, walk->rank, band.first - number * lines);
  const Task found = {at,
                      step_along(walk, line_axes % MAX_AXES),
                      band.width,
                      start,
                      min(start + chunk, length),
                      number * lines};
  return found;
}

INLINE void report(const Walk* walk, const Task* t, int line, long turn, int line_axes,
                   global const T* values, global const int* indices, global T* best,
                   global int* where) {
  const Place start = moved(t->at, t->step, line);
  const long result = t->results + start.of[RESULT];
  where[result] = turn;
  if (best == 0 && indices == 0) return;
  const long at = seek(walk, start, 0, line_axes, turn).of[INPUT];
  if (indices != 0) where[result] = indices[at];
  if (best != 0) best[result] = values[at];
}

// Takes the lines one after the other.
GROUP(1) find_along(PARAMETERS) {
  FOR_EACH(task, tasks) {
    const Walk walk = WALK;
    const Task t = task_at(&walk, task, length, lines, chunk, band, line_axes);
    const long step = walk.strides[INPUT][0];
    for (int line = 0; line < t.width; line++) {
      Found found = {0, -1};
      FOR_RUNS(run, &walk, moved(t.at, t.step, line), line_axes, t.start, t.end) {
        for (long i = 0; i < run.count; i += BLOCK) {
          global const T* x = values + run.at.of[INPUT] + i * step;
          const int count = min(run.count - i, (long)BLOCK);
          if (step == 1) {  // the compiler makes vector code only for a known step
            search_block(&found, x, 1, count, run.turn + i, largest);
          } else {
            search_block(&found, x, step, count, run.turn + i, largest);
          }
        }
      }
      report(&walk, &t, line, found.turn, line_axes, values, indices, best, where);
    }
  }
}

// The best of each line so far.
typedef struct {
  Key scores[ROOM];
  int turns[ROOM];
} Leaders;

INLINE void compare(Leaders* leaders, int line, T x, int turn, bool largest) {
  const Key score = score_of(x, largest), leading = leaders->scores[line];
  const int leader = leaders->turns[line];
  leaders->turns[line] = score < leading ? turn : leader;
  leaders->scores[line] = score < leading ? score : leading;
}

// Elements that lie apart are gathered first, so that comparing them is vector code too.
INLINE void compare_all(Leaders* leaders, int width, global const T* x, long step, int turn,
                        bool largest) {
  if (step == 1) {
    for (int line = 0; line < width; line++) compare(leaders, line, x[line], turn, largest);
    return;
  }
  T gathered[ROOM];
  PLAIN_LOOP for (int line = 0; line < width; line++) gathered[line] = x[line * step];
  VECTOR_LOOP for (int line = 0; line < width; line++)
      compare(leaders, line, gathered[line], turn, largest);
}

// Takes the lines side by side.
GROUP(1) find_across(PARAMETERS) {
  FOR_EACH(task, tasks) {
    const Walk walk = WALK;
    const Task t = task_at(&walk, task, length, lines, chunk, band, line_axes);
    Leaders leaders;
    for (int line = 0; line < t.width; line++) {
      leaders.scores[line] = LAST_KEY;
      leaders.turns[line] = length > 0 ? t.start : -1;
    }
    for (long turn = t.start; turn < t.end; turn++) {
      global const T* x = values + seek(&walk, t.at, 0, line_axes, turn).of[INPUT];
      compare_all(&leaders, t.width, x, t.step.of[INPUT], turn, largest);
    }
    for (int line = 0; line < t.width; line++) {
      report(&walk, &t, line, leaders.turns[line], line_axes, values, indices, best, where);
    }
  }
}
