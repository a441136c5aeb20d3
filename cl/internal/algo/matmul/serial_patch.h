// The innermost loop of a CPU's product, which keeps a patch of sums in registers for a whole slab.
#pragma once
#include "serial_runs.h"

// Where a patch's sums go: each becomes alpha times itself, plus beta times what is there.
typedef struct {
  global T* data;
  long pitch;
  T alpha, beta;
} Outlet;

// What a patch is made from.
typedef struct {
  global const T* a;  // packed rows
  global const TV* panel;
  int depth;
  global const T* earlier;  // the sums of the slabs before this one, or null
  int pitch;                // of those
} Factors;

// The steps of a patch between its requests for memory.
#define TURN 64

// Makes a patch of a constant count of rows. Meanwhile it asks for some of the wanted memory.
INLINE void multiply_patch(int rows, Factors f, Outlet to, Wanted* wanted) {
#define FOR_SUMS(i, j) FOR_FIRST(i, rows, PATCH_ROWS) UNROLLED for (int j = 0; j < 2; j++)
#define ADD_STEP(step) \
  FOR_SUMS(i, j)       \
  sums[i][j] = multiply_add(f.a[i * A_PITCH + (step)], f.panel[2 * (step) + j], sums[i][j])

  FOR_FIRST(i, rows, PATCH_ROWS) {
    FETCH_ALL(to.data + i * to.pitch, PATCH_COLUMNS);
    FETCH(to.data + i * to.pitch + PATCH_COLUMNS - 1);
  }

  TV sums[PATCH_ROWS][2];
  FOR_SUMS(i, j) sums[i][j] = 0;
  PLAIN_LOOP for (long step = 0; step < f.depth;) {
    fetch_share(wanted);
    const long end = min(step + TURN, (long)f.depth);
    PLAIN_LOOP for (; step + 4 <= end; step += 4) {
      UNROLLED for (int next = 0; next < 4; next++) ADD_STEP(step + next);
    }
    PLAIN_LOOP for (; step < end; step++) ADD_STEP(step);
  }

  if (f.earlier) {
    FOR_SUMS(i, j) sums[i][j] += ((global const TV*)(f.earlier + i * f.pitch))[j];
  }
  FOR_SUMS(i, j) sums[i][j] *= to.alpha;
  if (to.beta != 0) {
    FOR_SUMS(i, j) sums[i][j] += to.beta * GET(T, LANES, to.data + i * to.pitch + j * LANES);
  }
  FOR_SUMS(i, j) PUT(T, LANES, to.data + i * to.pitch + j * LANES, sums[i][j]);
#undef FOR_SUMS
#undef ADD_STEP
}
