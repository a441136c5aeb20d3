// What all kernels of attention share. Arrays hold U, and sums are taken in T.
//
// A task is ROWS queries of one head. It walks along the keys a tile at a time, and keeps for each
// query the largest score so far, the total of the weights, and the weighted sum of the values. A
// weight is the exponential of a score less that largest one. When that grows, the total and the
// sum fade to match. So no score outlasts its tile.
#pragma once
#include "convert.h"
#include "fault.h"
#include "power_of_two.h"

// Each argument costs a launch some time, so the numbers come in vectors. find_task names the
// sizes. A layout is the strides of batch, head, length and depth, and then the offset. factor is
// the scale times log2(e). lengths may be null.
#define PARAMETERS                                                                                 \
  long tasks, long8 sizes, T factor, global const U *q, long8 q_layout, global const U *k,         \
      long8 k_layout, global const U *v, long8 v_layout, global U *out, global const int *lengths, \
      long8 lengths_layout, FAULT_PARAMETERS
#define ARGUMENTS                                                                            \
  tasks, sizes, factor, q, q_layout, k, k_layout, v, v_layout, out, lengths, lengths_layout, \
      faults, suspect

// The largest score starts as this. It is finite, so that a hidden key's score of -∞ less it is no
// NaN.
#if WIDTH(T) == 64
#define NO_SCORE (-DBL_MAX)
#else
#define NO_SCORE (-FLT_MAX)
#endif

// Some rows of one head.
typedef struct {
  global const U* data;
  long down, across;
  int rows, columns;
} Matrix;

typedef struct {
  Matrix q, k, v;  // k and v end with the last key that any of the queries sees
  global U* out;
  long out_pitch;
  int reach;  // the first query sees no key from here on, and each later one sees one more
} Task;

INLINE Matrix matrix_at(global const U* data, long8 layout, long batch, int head, int top, int rows,
                        int columns) {
  const long offset = layout.s4 + batch * layout.s0 + head * layout.s1 + top * layout.s2;
  const Matrix m = {data + offset, layout.s2, layout.s3, rows, columns};
  return m;
}

// A head's tasks follow each other, so that they find its keys in the cache. They run backwards:
// the last queries have the most work if attention is causal, and the kernel that wrote the last
// heads has left those in the cache.
INLINE void find_task(Task* task, ulong turn, PARAMETERS) {
  const int heads = sizes.s0, queries = sizes.s1, keys = sizes.s2, depth = sizes.s3,
            value_depth = sizes.s4;
  const int shared = sizes.s5;  // the heads of q that use one of k
  const bool causal = sizes.s6;
  const ulong number = tasks - 1 - turn;
  const uint blocks = (uint)(queries + ROWS - 1) / ROWS;
  const long all_heads = quotient(number, blocks), batch = quotient(all_heads, heads);
  const int top = (int)(number - all_heads * blocks) * ROWS;
  const int head = all_heads - batch * heads, key_head = shared == 1 ? head : head / shared;
  const int rows = min(queries - top, ROWS);

  int length = lengths ? lengths[lengths_layout.s4 + batch * lengths_layout.s0] : keys;
  if (length < 0 || length > keys) {
    if (get_local_id(0) == 0 && head == 0 && top == 0)
      report_fault(faults, suspect, length, batch, keys);
    length = 0;
  }
  task->reach = causal ? top + 1 + max(length - queries, 0) : keys;
  length = min(task->reach + rows - 1, length);
  task->q = matrix_at(q, q_layout, batch, head, top, rows, depth);
  task->k = matrix_at(k, k_layout, batch, key_head, 0, length, depth);
  task->v = matrix_at(v, v_layout, batch, key_head, 0, length, value_depth);
  task->out_pitch = (long)heads * value_depth;
  task->out = out + (batch * queries + top) * task->out_pitch + (long)head * value_depth;
}

// How many keys a query of a task sees.
INLINE int keys_seen(const Task* task, int row) { return min(task->reach + row, task->k.rows); }

// What a query's sum is multiplied by in the end. One that saw no key has a total of zero.
#define RECIPROCAL(total) ((total) == 0 ? 0 : 1 / (total))
