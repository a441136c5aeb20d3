// A pass on a CPU. A work-item transforms LANES lines at once, one in each lane of its vectors, so
// no stage moves anything between lanes. It goes back and forth between two lines of scratch
// memory, by Stockham's method. One program serves all lengths and forms.
#define IN_VECTORS
#include "butterflies.h"
#include "roots.h"
#include "serial_lines.h"

// The points, and room for the next step's results.
typedef struct {
  global Complex *points, *spare;
} Scratch;

INLINE Scratch swapped(Scratch s) {
  const Scratch other = {s.spare, s.points};
  return other;
}

// done is the product of the radices before. roots has all those of the length.
INLINE void run_stage(Scratch s, int length, int done, int radix, global const T2* roots) {
  const int span = length / radix, blocks = span / done;
  T2 own_roots[LARGEST_RADIX];
  for (int r = 0; r < radix; r++) own_roots[r] = roots[r * span];
  for (int block = 0; block < blocks; block++) {
    global const Complex* from = s.points + block * done;
    global Complex* to = s.spare + block * done * radix;
    for (int k = 0; k < done; k++) {
      Complex x[LARGEST_RADIX];
      WHOLLY_UNROLLED for (int r = 0; r < radix; r++) x[r] = from[k + r * span];
      if (k > 0) {
        WHOLLY_UNROLLED for (int r = 1; r < radix; r++) x[r] =
            times(x[r], from_stored(roots[k * r * blocks]));
      }
      butterfly(x, 1, radix, own_roots, 1);
      WHOLLY_UNROLLED for (int r = 0; r < radix; r++) to[k + r * done] = x[r];
    }
  }
}

// 16 is better made of 4 and 4 than of 8 and 2.
INLINE int next_radix(int left) {
  if (left % 8 == 0 && left % 32 != 16) return 8;
  if (left % 4 == 0) return 4;
  int prime = 2;
  while (left % prime != 0) prime++;
  return prime;
}

INLINE Scratch transform(Scratch s, int length, global const T2* roots) {
  for (int done = 1; done < length; s = swapped(s)) {
    const int radix = next_radix(length / done);
    if (radix == 8) {
      run_stage(s, length, done, 8, roots);
    } else if (radix == 4) {
      run_stage(s, length, done, 4, roots);
    } else if (radix == 2) {
      run_stage(s, length, done, 2, roots);
    } else if (radix == 3) {
      run_stage(s, length, done, 3, roots);
    } else if (radix == 5) {
      run_stage(s, length, done, 5, roots);
    } else {
      run_stage(s, length, done, radix | 1, roots);  // which tells the compiler that it is odd
    }
    done *= radix;
  }
  return s;
}

// Mixes the points k and n - k, in place, for all k from 0 to n.
INLINE void mix_all(global Complex* x, int n) {
  const Circle circle = circle_of(2 * n);
  for (int k = 0; 2 * k <= n; k++) {
    const Complex point = x[k], mirror = x[n - k], w = root(circle, (VU)k);
    x[k] = mixed(point, mirror, w);
    x[n - k] = mixed(mirror, point, complex_of(-w.re, w.im));
  }
}

// Turns the rows that were read into n complex points.
INLINE Scratch unpack(Scratch s, int form, int n) {
  if (form == REALS) {
    for (int j = 0; j < n; j++) s.spare[j] = complex_of(((global V*)s.points)[j], (V)0);
    return swapped(s);
  }
  if (form == ODD_HALF) {
    s.points[0].im = 0;
    for (int j = 1; 2 * j < n; j++) s.points[n - j] = conjugate(s.points[j]);
  } else if (form == EVEN_HALF) {
    s.points[0].im = 0;
    s.points[n].im = 0;
    mix_all(s.points, n);
  }
  return s;
}

// Turns n complex points into the rows to write.
INLINE Scratch pack(Scratch s, int form, int n) {
  if (form == REALS) {
    for (int j = 0; j < n; j++) ((global V*)s.spare)[j] = s.points[j].re;
    return swapped(s);
  }
  if (form == ODD_HALF) {
    s.points[0].im = 0;
  } else if (form == EVEN_HALF) {
    s.points[n] = s.points[0];
    mix_all(s.points, n);
  }
  return s;
}

// Joins the parts of a longer transform. Each line has a column of its own.
INLINE void turn_parts(global Complex* x, Job job, VU columns) {
  const Circle circle = circle_of(job.circle);
  for (uint j = 1; j < job.points; j++) x[j] = times(x[j], root(circle, j * columns));
}

// Bluestein's method is two transforms of the padded length, with products before, between and
// after. The second is an inverse, which is a transform between two conjugates.
INLINE Scratch transform_any(Scratch s, Job job, global const T2* roots, global const T2* filter) {
  const int n = job.points, length = job.padded;
  const bool is_padded = length > n;
  global const T2* chirp = filter + length;
  for (int j = 0; is_padded && j < length; j++) {
    s.points[j] = j < n ? times(s.points[j], from_stored(chirp[j])) : zero();
  }
#pragma nounroll
  for (int turn = 0; turn <= is_padded; turn++) {
    for (int j = 0; turn == 1 && j < length; j++) {
      s.points[j] = conjugate(times(s.points[j], from_stored(filter[j])));
    }
    s = transform(s, length, roots);
  }
  for (int j = 0; is_padded && j < n; j++) {
    s.points[j] = times(conjugate(s.points[j]), from_stored(chirp[j]));
  }
  return s;
}

GROUP(1) pass(JOB_PARAMETERS, global const T2* roots, global T* scratch) {
  const ShortWalk walk = SHORT_WALK;
  const Place offsets = OFFSETS;
  const Job job = JOB;
  const long room = job.padded + 1;
  global Complex* own = (global Complex*)scratch + get_group_id(0) * 2 * room;
  FOR_EACH(task, (turns + LANES - 1) / LANES) {
    // Lanes past the last line repeat it.
    Place places[LANES];
    uint columns[LANES];
#pragma nounroll
    for (int lane = 0; lane < LANES; lane++) {
      places[lane] = place_of(&walk, offsets, min((uint)task * LANES + lane, turns - 1));
      columns[lane] = places[lane].of[2];
    }
    const Bundle from = bundle_of(places, 0, job.from, job.points);
    const Bundle to = bundle_of(places, 1, job.to, job.points);

    Scratch s = {own, own + room};
    gather((global V*)s.points, in, &from, job.from.scale.y);
    s = unpack(s, job.from.form, job.points);
    if (job.circle != 0) turn_parts(s.points, job, VECTOR(vload, LANES)(0, columns));
    s = transform_any(s, job, roots, table);
    s = pack(s, job.to.form, job.points);
    scatter(out, (global V*)s.points, &to, job.to.scale);
  }
}
