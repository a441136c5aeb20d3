// Attention on a GPU's ordinary cores, for depths up to DEPTH.
//
// A group's work-items form a square. Each has OWN_ROWS queries. For those, it makes the scores of
// OWN_KEYS keys of a tile, and sums OWN_COLUMNS columns of the values. The operands pass through
// local memory a slab at a time, and so do the weights between the two products.
#include "attention.h"
#include "store.h"

#define SIDE 16
#define KEYS 64
#define OWN_ROWS (ROWS / SIDE)
#define OWN_KEYS (KEYS / SIDE)
#if DEPTH == 32
#define OWN_COLUMNS 2
#elif DEPTH == 64
#define OWN_COLUMNS 4
#else
#define OWN_COLUMNS 8
#endif
#define T4 VECTOR(T, 4)
#define Columns VECTOR(T, OWN_COLUMNS)

#define SLAB_DEPTH (128 * 8 / WIDTH(T))          // of the queries and the keys
#define SLAB_KEYS (8192 * 8 / WIDTH(T) / DEPTH)  // of the values
#define SLAB_PITCH (SLAB_DEPTH + 4)              // which spreads a column over the banks
#define WEIGHTS_PITCH (KEYS + 4)

// The first room holds the slabs of queries and keys, and then the weights. The second holds what a
// row's work-items tell each other, and then the slabs of values.
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define FIRST_ROOM MOST((ROWS + KEYS) * SLAB_PITCH, ROWS * WEIGHTS_PITCH)
#define SECOND_ROOM (SLAB_KEYS * DEPTH)

#define FOR_OWN_ROWS(i) UNROLLED for (int i = 0; i < OWN_ROWS; i++)
#define FOR_OWN_KEYS(j) UNROLLED for (int j = 0; j < OWN_KEYS; j++)
#define QUAD_AT(p) (*(local const T4*)(p))

INLINE int own_row(int i) { return get_local_id(0) / SIDE * OWN_ROWS + i; }
INLINE int own_place(void) { return get_local_id(0) % SIDE; }
INLINE int own_key(int j) { return j * SIDE + own_place(); }

// Copies rows × columns of a matrix from a corner on. What does not exist becomes zeros.
INLINE void load_slab(local T* slab, int pitch, int rows, int columns, Matrix m, int top,
                      int left) {
  const int row = get_local_id(0) / columns, column = get_local_id(0) % columns;
  global const U* from = m.data + (top + row) * m.down + (left + column) * m.across;
  const int rows_left = left + column < m.columns ? m.rows - top - row : 0;
  UNROLLED for (int turn = 0; turn < 8; turn++) {
    const int down = turn * (ITEMS / columns);
    if (down >= rows) break;
    slab[(row + down) * pitch + column] = down < rows_left ? READ(U, from, down * m.down) : 0;
  }
}

INLINE void make_scores(T scores[OWN_ROWS][OWN_KEYS], const Task* task, int start, local T* room) {
  local T* const keys = room + ROWS * SLAB_PITCH;
  FOR_OWN_ROWS(i) FOR_OWN_KEYS(j) scores[i][j] = 0;
  for (int left = 0; left < task->q.columns; left += SLAB_DEPTH) {
    barrier(CLK_LOCAL_MEM_FENCE);
    load_slab(room, SLAB_PITCH, ROWS, SLAB_DEPTH, task->q, 0, left);
    load_slab(keys, SLAB_PITCH, KEYS, SLAB_DEPTH, task->k, start, left);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_BY_4 for (int step = 0; step < SLAB_DEPTH; step += 4) {
      T4 b[OWN_KEYS];
      FOR_OWN_KEYS(j) b[j] = QUAD_AT(keys + own_key(j) * SLAB_PITCH + step);
      FOR_OWN_ROWS(i) {
        const T4 a = QUAD_AT(room + own_row(i) * SLAB_PITCH + step);
        FOR_OWN_KEYS(j) {
          scores[i][j] = scores[i][j] + a.x * b[j].x + a.y * b[j].y + a.z * b[j].z + a.w * b[j].w;
        }
      }
    }
  }
  FOR_OWN_ROWS(i) FOR_OWN_KEYS(j) {
    if (start + own_key(j) >= keys_seen(task, own_row(i))) scores[i][j] = -INFINITY;
  }
}

// Replaces a value for each row with the largest or the sum of those of all the row's work-items.
// Nothing may be using the room.
INLINE void across_row(T own[OWN_ROWS], local T* room, bool by_maximum) {
  FOR_OWN_ROWS(i) room[own_row(i) * SIDE + own_place()] = own[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_OWN_ROWS(i) {
    T4 all = QUAD_AT(room + own_row(i) * SIDE);
    UNROLLED for (int place = 4; place < SIDE; place += 4) {
      const T4 next = QUAD_AT(room + own_row(i) * SIDE + place);
      all = by_maximum ? fmax(all, next) : all + next;
    }
    own[i] =
        by_maximum ? fmax(fmax(all.x, all.y), fmax(all.z, all.w)) : all.x + all.y + all.z + all.w;
  }
}

// The sums of one tile. Adding those to all the rest only afterwards keeps a long sum accurate.
INLINE void sum_values(Columns sums[OWN_ROWS], Matrix v, int start, local const T* weights,
                       local T* slab) {
  FOR_OWN_ROWS(i) sums[i] = 0;
  for (int top = 0; top < min(KEYS, v.rows - start); top += SLAB_KEYS) {
    barrier(CLK_LOCAL_MEM_FENCE);
    load_slab(slab, DEPTH, SLAB_KEYS, DEPTH, v, start + top, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    local const Columns* own = (local const Columns*)slab + own_place();
    UNROLLED_BY_4 for (int key = 0; key < SLAB_KEYS; key += 4) {
      Columns values[4];
      UNROLLED for (int j = 0; j < 4; j++) values[j] = own[(key + j) * SIDE];
      FOR_OWN_ROWS(i) {
        const T4 w = QUAD_AT(weights + own_row(i) * WEIGHTS_PITCH + top + key);
        sums[i] = sums[i] + w.x * values[0] + w.y * values[1] + w.z * values[2] + w.w * values[3];
      }
    }
  }
}

INLINE void write_row(const Task* task, int row, Columns values) {
  const union {
    Columns whole;
    T each[OWN_COLUMNS];
  } own = {values};
  UNROLLED for (int j = 0; j < OWN_COLUMNS; j++) {
    const int column = own_place() * OWN_COLUMNS + j;
    if (row < task->q.rows && column < task->v.columns) {
      store(task->out, row * task->out_pitch + column, own.each[j]);
    }
  }
}

GROUP(ITEMS) attend(PARAMETERS) {
  local T first_room[FIRST_ROOM] __attribute__((aligned(64)));
  local T second_room[SECOND_ROOM] __attribute__((aligned(64)));
  Task task;
  find_task(&task, get_group_id(0), ARGUMENTS);
  T largest[OWN_ROWS], totals[OWN_ROWS];  // the totals are of this work-item's keys
  Columns sums[OWN_ROWS];
  FOR_OWN_ROWS(i) {
    largest[i] = NO_SCORE;
    totals[i] = 0;
    sums[i] = 0;
  }

  for (int start = 0; start < task.k.rows; start += KEYS) {
    T scores[OWN_ROWS][OWN_KEYS], grown[OWN_ROWS];
    make_scores(scores, &task, start, first_room);
    FOR_OWN_ROWS(i) {
      grown[i] = largest[i];
      FOR_OWN_KEYS(j) grown[i] = fmax(grown[i], scores[i][j]);
    }
    across_row(grown, second_room, true);

    FOR_OWN_ROWS(i) {
      const T fade = power_of_two((largest[i] - grown[i]) * factor);
      largest[i] = grown[i];
      sums[i] *= fade;
      T added = 0;
      FOR_OWN_KEYS(j) {
        const T weight = power_of_two((scores[i][j] - largest[i]) * factor);
        added += weight;
        first_room[own_row(i) * WEIGHTS_PITCH + own_key(j)] = weight;
      }
      totals[i] = totals[i] * fade + added;
    }
    Columns of_tile[OWN_ROWS];
    sum_values(of_tile, task.v, start, first_room, second_room);
    FOR_OWN_ROWS(i) sums[i] += of_tile[i];
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  across_row(totals, second_room, false);
  FOR_OWN_ROWS(i) write_row(&task, own_row(i), sums[i] * RECIPROCAL(totals[i]));
}
