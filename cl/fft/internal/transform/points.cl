// The steps around a long transform, each of which makes a point from one or two others.
#include "forms.h"
#include "roots.h"

// Copies points from one form to another, and multiplies them by a table if there is one. Past the
// input's last point it writes zeros. The walk goes over the output's points, and its third view is
// their number. The table starts at job.padded.
GROUP(ITEMS) convert(JOB_PARAMETERS) {
  const ShortWalk walk = SHORT_WALK;
  const Place offsets = OFFSETS;
  const Job job = JOB;
  const uint n = job.points;
  const Circle circle = circle_of(2 * n);
  FOR_RUN(turn, turns) {
    const Place at = place_of(&walk, offsets, turn);
    const uint k = at.of[2];
    const bool mixes = job.from.form == EVEN_HALF || job.to.form == EVEN_HALF;
    const Complex w = mixes ? root(circle, k) : zero();
    Complex z = zero();
    if (job.to.form == EVEN_HALF) {
      const Complex point = read_element(in, job.from, at.of[0], k == n ? 0 : k);
      z = mixed(point, read_element(in, job.from, at.of[0], k == 0 ? 0 : n - k), w);
    } else if (k < n) {
      z = read_point(in, job.from, at.of[0], k, n, w);
      if (table) z = times(z, from_stored(table[job.padded + k]));
    }
    write_point(out, job.to, at.of[1], k, n, z);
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
