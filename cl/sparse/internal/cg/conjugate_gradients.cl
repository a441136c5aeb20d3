// The vector steps of conjugate gradients, for A·d = r. cg.go has the method.
//
// The work vectors are whole quads, padded with zeros. A sum over one is left as a part for each
// group. Every group of the kernel that needs it adds up all the parts, in the same order, so all
// agree on it without another launch.
#include "common.h"
#include "share.h"

#define T4 VECTOR(T, 4)

INLINE T sum_of_quad(T4 quad) { return (quad.x + quad.y) + (quad.z + quad.w); }

// The sum or the maximum of the values of a group's work-items, for each of them.
INLINE T across_group(T own, local T* room, bool by_maximum) {
#if SERIAL
  return own;
#else
  const int item = get_local_id(0);
  room[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = ITEMS / 2; distance > 0; distance /= 2) {
    if (item < distance) {
      const T a = room[item], b = room[item + distance];
      room[item] = by_maximum ? max(a, b) : a + b;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const T all = room[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return all;
#endif
}

INLINE void put_part(global T* parts, T own, local T* room, bool by_maximum) {
  const T part = across_group(own, room, by_maximum);
  if (get_local_id(0) == 0) parts[get_group_id(0)] = part;
}

INLINE T sum_of_parts(global const T* parts, local T* room) {
  T own = 0;
  for (int i = get_local_id(0); i < get_num_groups(0); i += ITEMS) own += parts[i];
  return across_group(own, room, false);
}

// The parts of the largest magnitude in b, where NaN counts as infinity.
GROUP(ITEMS) find_largest(long n, global const T* b, long b_offset, global T* parts) {
  local T room[ITEMS];
  if (n == 0) return;
  T largest = 0;
  FOR_SHARE(i, n) {
    const T element = b[b_offset + i];
    largest = max(largest, isnan(element) ? (T)INFINITY : fabs(element));
  }
  put_part(parts, largest, room, true);
}

// Adds a round's d to the solution x, or clears x. Then d is x, scaled, to be multiplied by A.
GROUP(ITEMS) settle(long padded, long n, int exponent, int clears, global T* x, global T* d) {
  FOR_SHARE(i, padded) {
    const T element = clears || i >= n ? 0 : x[i] + ldexp(d[i], exponent);
    if (i < n) x[i] = element;
    d[i] = ldexp(element, -exponent);
  }
}

// Starts a round from the true residual, where q is A times the scaled x.
GROUP(ITEMS)
restart(long padded, long n, int exponent, global const T* b, long b_offset, global T* q,
        global T* r, global T* p, global T* d) {
  FOR_SHARE(i, padded) {
    const T residual = i < n ? ldexp(b[b_offset + i], -exponent) - q[i] : 0;
    r[i] = residual;
    p[i] = residual;
    q[i] = 0;
    d[i] = 0;
  }
}

// The parts of a·b.
GROUP(ITEMS) dot_parts(long quads, global const T4* a, global const T4* b, global T* parts) {
  local T room[ITEMS];
  if (quads == 0) return;
  T4 sums = 0;
  FOR_SHARE(i, quads) sums += a[i] * b[i];
  put_part(parts, sum_of_quad(sums), room, false);
}

// What one iteration leaves for the next. It matches the type state in cg.go.
typedef struct {
  T squares;  // r·r
  T goal;     // the r·r at which to stop
  T status;   // RUNNING, or why it has stopped
  T steps;    // how many of the current batch's iterations have changed d
} State;

// The status of an iteration that has found p·Ap. Unless that is RUNNING, it changes no vector.
INLINE int status_at(State state, T curvature) {
  if (state.status != RUNNING) return state.status;
  if (!isfinite(curvature) || curvature > 0 && !isfinite(state.squares / curvature))
    return NOT_FINITE;
  return curvature > 0 ? RUNNING : NOT_POSITIVE;
}

// r -= α·q, and the parts of the new r·r. The two states take turns, so that no group reads the one
// that another writes.
GROUP(ITEMS)
lower_residual(long quads, int step, global const State* states, global const T* curvatures,
               global const T4* q, global T4* r, global T* squares) {
  local T room[ITEMS];
  if (quads == 0) return;
  const State state = states[step % 2];
  const T curvature = sum_of_parts(curvatures, room), alpha = state.squares / curvature;
  const long count = status_at(state, curvature) == RUNNING ? quads : 0;
  T4 sums = 0;
  FOR_SHARE(i, count) {
    const T4 residual = r[i] - alpha * q[i];
    r[i] = residual;
    sums += residual * residual;
  }
  put_part(squares, sum_of_quad(sums), room, false);
}

// d += α·p, p = r + β·p, and the next state.
GROUP(ITEMS)
advance(long quads, int step, global State* states, global const T* curvatures,
        global const T* squares, global const T4* r, global T4* p, global T4* d) {
  local T room[ITEMS];
  if (quads == 0) return;
  const State state = states[step % 2];
  const T curvature = sum_of_parts(curvatures, room), new_squares = sum_of_parts(squares, room);
  const T alpha = state.squares / curvature, beta = new_squares / state.squares;
  const int status = status_at(state, curvature);
  const long count = status == RUNNING ? quads : 0;
  FOR_SHARE(i, count) {
    const T4 direction = p[i];
    d[i] += alpha * direction;
    p[i] = r[i] + beta * direction;
  }

  State next = state;
  if (status == RUNNING) {
    next.squares = new_squares;
    next.status = new_squares <= state.goal ? REACHED : RUNNING;
    next.steps = step + 1;
  } else if (state.status == RUNNING) {
    next.status = status;
    next.steps = step;
  }
  if (get_global_id(0) == 0) states[(step + 1) % 2] = next;
}
