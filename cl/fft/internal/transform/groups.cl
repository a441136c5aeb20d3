// A pass on a GPU. A group reads LINES lines, transforms them in registers, and writes them.
//
// The length is compiled in, with the forms FROM and TO. With IS_PART, the lines are parts of
// longer ones. With Bluestein's method, LENGTH is the padded length, and there are LATER_STAGES.
#include "forms.h"
#include "stages.h"

#ifdef LATER_STAGES
#define IS_PADDED true
#else
#define IS_PADDED false
#endif

// The group's lines.
typedef struct {
  ShortWalk walk;
  Place offsets;
  uint first;
} Lines;

// Where a line starts, from the offsets.
INLINE Spot spot_of(const Lines* lines, uint line) {
  const uint turn = min(lines->first + line, lines->walk.turns - 1);
  Spot spot;
  find_spots(&spot, &lines->walk, &turn, 1);
  return spot;
}

// Whether the point r of a butterfly can be other than padding, which the compiler can tell.
INLINE bool may_be_in_line(Stage s, int r) { return !IS_PADDED || 2 * r * span_of(s) <= LENGTH; }

INLINE bool is_in_line(Job job, Stage s, Share share, int r) {
  return may_be_in_line(s, r) && (!IS_PADDED || share.point + r * span_of(s) < job.points);
}

// An item that has no point to read takes another one again. So there is no branch, and all of its
// reads are under way together.
INLINE void read_points(Held* held, Stage s, Place offsets, const Spot* spots, Job job,
                        global const T* in, global const T2* chirp) {
  const int radix = radix_of(s), span = span_of(s);
  FOR_BUTTERFLIES(i, s) {
    const Share share = share_of(s, i);
    const uint column = offsets.of[2] + spots[i].of[2];
    const long start = offsets.of[0] + spots[i].of[0];
    Complex w[LARGEST_RADIX];
    if (IS_PART) {
      find_roots(w, radix, circle_of(job.circle), column * share.point, column * span, false);
    } else {
      find_roots(w, radix, circle_of(2 * job.points), share.point, span, false);
    }
    FOR_POINTS(r, s) {
      if (!may_be_in_line(s, r)) continue;
      const long j = is_in_line(job, s, share, r) ? (long)share.point + r * span : 0;
      Complex z = read_point(in, job.from, start, j, job.points, w[r]);
      if (IS_PART) z = times(z, w[r]);
      if (IS_PADDED) z = times(z, from_stored(chirp[j]));
      hold(held, i * radix + r, is_in_line(job, s, share, r) ? z : zero());
    }
  }
}

INLINE void read_lines(Held* held, Stage s, const Lines* lines, Job job, global const T* in,
                       global const T2* chirp) {
  Place offsets = lines->offsets;
  Spot spots[ITEM_POINTS];
  int low_bits = offsets.of[0];
  FOR_BUTTERFLIES(i, s) {
    spots[i] = spot_of(lines, share_of(s, i).line);
    low_bits |= spots[i].of[0];
  }
  if (FROM == PAIRS && job.from.stride == 1 && low_bits % 2 == 0) {
    // Aligned pairs are read whole, as complex numbers.
    job.from = (End){COMPLEXES, 1, (T2)1};
    offsets.of[0] /= 2;
    FOR_BUTTERFLIES(i, s) spots[i].of[0] >>= 1;
    read_points(held, s, offsets, spots, job, in, chirp);
  } else {
    read_points(held, s, offsets, spots, job, in, chirp);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);  // the input may be the output
}

// Bluestein's method multiplies by its filter between the two transforms, and by its chirp after
// them. The second is an inverse, which is a transform between two conjugates.
INLINE void multiply(Held* held, Stage s, Job job, global const T2* table, bool is_filter) {
  FOR_BUTTERFLIES(i, s) {
    const Share share = share_of(s, i);
    if (!share.exists) continue;
    FOR_POINTS(r, s) {
      if (!is_filter && !is_in_line(job, s, share, r)) continue;
      const Complex z = held_point(held, i * radix_of(s) + r);
      const Complex w = from_stored(table[share.point + r * span_of(s)]);
      hold(held, i * radix_of(s) + r, is_filter ? conjugate(times(z, w)) : times(conjugate(z), w));
    }
  }
}

// Fetches one part of the point n - k for each point k of the last stage.
INLINE void find_mirrors(local T* room, T* mirrors, const T* part, Stage s, Job job) {
  publish(room, part, s);
  FOR_BUTTERFLIES(i, s) {
    const Share share = share_of(s, i);
    if (!share.exists) continue;
    FOR_POINTS(r, s) {
      if (!is_in_line(job, s, share, r)) continue;
      const uint k = share.point + r * span_of(s);
      const uint mirror = r == 0 && k == 0 ? 0 : job.points - k;
      mirrors[i * radix_of(s) + r] = room[share.line * s.pitch + mirror];
    }
  }
}

INLINE void write_lines(const Held* held, const Held* mirrors, Stage s, const Lines* lines, Job job,
                        global T* out) {
  const int radix = radix_of(s), span = span_of(s);
  FOR_BUTTERFLIES(i, s) {
    const Share share = share_of(s, i);
    if (!share.exists || lines->first + share.line >= lines->walk.turns) continue;
    const long start = lines->offsets.of[1] + spot_of(lines, share.line).of[1];
    Complex w[LARGEST_RADIX];
    find_roots(w, radix, circle_of(2 * job.points), share.point, span, false);
    FOR_POINTS(r, s) {
      if (!is_in_line(job, s, share, r)) continue;
      Complex z = held_point(held, i * radix + r);
      if (TO == EVEN_HALF) z = mixed(z, held_point(mirrors, i * radix + r), w[r]);
      write_point(out, job.to, start, (long)share.point + r * span, job.points, z);
    }
    if (TO == EVEN_HALF && share.point == 0) {
      const Complex z = held_point(held, i * radix);
      write_point(out, job.to, start, job.points, job.points, complex_of(2 * (z.re - z.im), 0));
    }
  }
}

#define FIRST_STAGE(first, second, done, roots, across, pad, pitch) \
  s = (Stage){first, second, done, roots, across, pad, pitch};

#define NEXT_STAGE(first, second, done, roots, across, pad, pitch)       \
  {                                                                      \
    const Stage next = {first, second, done, roots, across, pad, pitch}; \
    run_stage(&held, s);                                                 \
    exchange(room, held.re, s, next);                                    \
    exchange(room, held.im, s, next);                                    \
    s = next;                                                            \
  }

#define SKIP_STAGE(first, second, done, roots, across, pad, pitch)

// No group is without work, so there is no early return. PoCL 3.1 gets the barriers after one
// wrong.
GROUP(ITEMS) pass(JOB_PARAMETERS) {
  local T room[LOCAL_ROOM];
  const Lines lines = {SHORT_WALK, OFFSETS, get_group_id(0) * LINES};
  Job job = JOB;
  job.from.form = FROM;
  job.to.form = TO;
  if (!WRITES_ACROSS) job.to.stride = 1;  // since the output is dense
  if (!IS_PADDED) job.points = LENGTH;

  Held held, mirrors;
  WHOLLY_UNROLLED for (int i = 0; i < ITEM_POINTS; i++) hold(&held, i, zero());
  Stage s;
  STAGES(FIRST_STAGE, SKIP_STAGE)
  read_lines(&held, s, &lines, job, in, table + LENGTH);
  STAGES(SKIP_STAGE, NEXT_STAGE)
  run_stage(&held, s);
#ifdef LATER_STAGES
  // The radices come in reverse order now, so each item already has its first points.
  multiply(&held, s, job, table, true);
  LATER_STAGES(FIRST_STAGE, NEXT_STAGE)
  run_stage(&held, s);
  multiply(&held, s, job, table + LENGTH, false);
#endif
  if (TO == EVEN_HALF) {
    find_mirrors(room, mirrors.re, held.re, s, job);
    find_mirrors(room, mirrors.im, held.im, s, job);
  }
  write_lines(&held, &mirrors, s, &lines, job, out);
}
