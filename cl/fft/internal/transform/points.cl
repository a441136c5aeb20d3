// The steps around a long transform, each of which makes a point from one or two others.
#include "forms.h"
#include "roots.h"
#include "share.h"

// A CPU would only take longer to compile an unrolled loop.
#if SERIAL
#define FOR_TASK_POINTS(i) for (int i = 0; i < TASK_POINTS; i++)
#else
#define FOR_TASK_POINTS(i) UNROLLED for (int i = 0; i < TASK_POINTS; i++)
#endif

// The point k of the output. w is the root k of twice the points, if a form needs that.
INLINE Complex converted(global const T* in, global const T2* table, Job job, long start, long k,
                         Complex w) {
  const long n = job.points;
  if (job.to.form == EVEN_HALF) {
    const Complex point = read_element(in, job.from, start, k == n ? 0 : k);
    return mixed(point, read_element(in, job.from, start, k == 0 ? 0 : n - k), w);
  }
  const Complex z = read_point(in, job.from, start, k, n, w);
  return table ? times(z, from_stored(table[job.padded + k])) : z;
}

// Writes count points of each line in another form, or times a table that starts at job.padded.
// Past the input's last point it writes zeros. An item takes TASK_POINTS points that lie gap apart,
// and the walk's third view is the first of them.
GROUP(ITEMS) convert(JOB_PARAMETERS, long count, long gap) {
  const ShortWalk walk = SHORT_WALK;
  const Place offsets = OFFSETS;
  const Job job = JOB;
  const long known = min(count, (long)job.points + (job.to.form == EVEN_HALF));
  FOR_SHARE(turn, (long)turns) {
    const Place at = place_of(&walk, offsets, turn);
    Complex w[TASK_POINTS], z[TASK_POINTS];
    FOR_TASK_POINTS(i) w[i] = zero();
    if (job.from.form == EVEN_HALF || job.to.form == EVEN_HALF) {
      find_roots(w, TASK_POINTS, circle_of(2 * job.points), at.of[2], gap, false);
    }
    FOR_TASK_POINTS(i) {
      const long k = at.of[2] + i * gap;
      z[i] = k < known ? converted(in, table, job, at.of[0], k, w[i]) : zero();
    }
    FOR_TASK_POINTS(i) {
      const long k = at.of[2] + i * gap;
      if (k < count) write_point(out, job.to, at.of[1], k, job.points, z[i]);
    }
  }
}

// Bluestein's chirp of n points, and its conjugate wrapped around a line of padded points.
GROUP(ITEMS) chirp(long padded, long n, global T2* table, global T2* wrapped) {
  const Circle circle = circle_of(2 * n);
  FOR_RUN(j, padded) {
    const ulong distance = min(j, padded - j);
    const Complex w = distance < n ? root(circle, distance * distance % (2 * n)) : zero();
    wrapped[j] = (T2)(w.re, -w.im);
    if (j < n) table[padded + j] = (T2)(w.re, w.im);
  }
}
