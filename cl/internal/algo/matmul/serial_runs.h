// How a slab of an operand lies in memory, and how to have it in the cache before it is needed.
#pragma once
#include "serial_vector.h"

// Some runs of contiguous elements, which start pitch apart.
typedef struct {
  global const ELEMENT* data;
  long pitch;
  int count, length;
} Runs;

// The memory of a slab of x.
INLINE Runs runs_of(Operand x, int depth) {
  const Runs lines = {x.data, x.line_stride, x.lines, depth};
  const Runs steps = {x.data, x.depth_stride, depth, x.lines};
  return x.depth_stride == 1 ? lines : steps;
}

// Splits the first few runs off.
INLINE Runs take_runs(Runs* runs, int count) {
  const Runs taken = {runs->data, runs->pitch, count, runs->length};
  runs->data += count * runs->pitch;
  runs->count -= count;
  return taken;
}

// Runs that reach all of the same lines of the cache, when taken in steps of one line.
INLINE Runs in_cache_lines(Runs runs) {
  if (runs.pitch == runs.length && runs.count > 0) {
    runs.length *= runs.count;
    runs.count = 1;
  }
  runs.length += PER_CACHE_LINE - 1;  // a run may start anywhere in a line
  return runs;
}

INLINE int cache_lines_of(Runs runs) { return runs.count * units_in(runs.length, PER_CACHE_LINE); }

// Memory that is asked for a little at a time, so that it arrives during other work.
typedef struct {
  Runs now, then;
  int at;     // in the first run
  int share;  // the lines of the cache to ask for in a turn
} Wanted;

INLINE Wanted wanted_over(Runs first, Runs second, int turns) {
  Wanted w = {in_cache_lines(first), in_cache_lines(second)};
  w.share = units_in(cache_lines_of(w.now) + cache_lines_of(w.then), turns);
  return w;
}

INLINE void fetch_share(Wanted* w) {
  PLAIN_LOOP for (int i = 0; i < w->share && w->now.count > 0; i++) {
    FETCH(w->now.data + w->at);
    w->at += PER_CACHE_LINE;
    if (w->at < w->now.length) continue;
    w->at = 0;
    take_runs(&w->now, 1);
    if (w->now.count == 0) w->now = take_runs(&w->then, w->then.count);
  }
}
