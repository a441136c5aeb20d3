// One level of a product, as all its kernels see it. tiles.go describes the format.
#pragma once
#include "common.h"
#include "share.h"

#define PARAMETERS                                                                             \
  long tasks, long8 sizes, global const int *marks, global const T *values,                    \
      global const int *first_rows, global const int *targets, global const T *x, global T *y, \
      global T *carries

typedef struct {
  long tiles;
  long width;   // of x, y and the carries, which is 1 for a vector
  int lanes;    // of a GPU's team
  int longest;  // the most slots that a row has in one tile
  global const int* marks;
  global const T* values;
  global const int* first_rows;
  global const int* targets;  // null in the first level
  global const T* x;
  global T* y;
  global T* carries;  // null in the last level
} Level;

#define LEVEL_OF_PARAMETERS                                                               \
  {                                                                                       \
    sizes.s0, sizes.s2, (int)sizes.s3, (int)sizes.s4, marks, values, first_rows, targets, \
        x + sizes.s1, y, carries                                                          \
  }

INLINE bool ends_row(int mark) { return mark < 0; }
INLINE int column_of(int mark) { return mark & NO_COLUMN; }
INLINE bool is_blank(int mark) { return column_of(mark) == NO_COLUMN; }

// The first level writes every row of y. The others add to some of them.
INLINE bool adds_to_y(const Level* level) { return level->targets != 0; }
INLINE long row_of_y(const Level* level, int row) {
  return adds_to_y(level) ? level->targets[row] : row;
}

// Finishes a row of a product with a vector.
INLINE void put_sum(const Level* level, int row, T sum) {
  if (adds_to_y(level)) {
    level->y[level->targets[row]] += sum;
  } else {
    level->y[row] = sum;
  }
}
