// Attention on a CPU. Each lane of a vector is a query, so the softmax needs no step across lanes.
// The queries, their weights and their sums are therefore held transposed, in scratch memory.
// A tile's keys and values are copied there too, so that the products see neither types nor
// strides.
#include "attention.h"
#include "cpu_vector.h"
#include "store.h"

// A patch is the sums that fit the registers: some lines, for two vectors of queries.
#define PATCH_LINES (VECTOR_BITS == 512 ? 8 : 4)
#define VECTORS (ROWS / LANES)  // in a line, which has an element for each query

#define FOR_PATCH(i, j) \
  UNROLLED for (int i = 0; i < PATCH_LINES; i++) UNROLLED for (int j = 0; j < 2; j++)

DEFINE_POWERS_OF_TWO(powers_of_two, LANES)

// A work-item's own memory. The first three are lines.
typedef struct {
  global TV *queries, *weights, *sums;
  global T* tile;  // of keys or of values, in rows that are TILE_PITCH apart
} Scratch;

INLINE int in_patches(int lines) { return (lines + PATCH_LINES - 1) / PATCH_LINES * PATCH_LINES; }

// Copies some rows, and adds zeros below and beside them up to whole patches.
OUT_OF_LINE void copy_tile(global T* tile, const Matrix* matrix, int top, int rows) {
  const Matrix m = *matrix;
  const int in_vectors = m.across == 1 ? m.columns / LANES * LANES : 0;
  PLAIN_LOOP for (int row = 0; row < in_patches(rows); row++, tile += TILE_PITCH) {
    int i = 0;
    if (row < rows) {
      global const U* from = m.data + (top + row) * m.down;
      PLAIN_LOOP for (; i < in_vectors; i += LANES) * (global TV*)(tile + i) =
          GET(U, LANES, from + i);
      PLAIN_LOOP for (; i < m.columns; i++) tile[i] = READ(U, from, i * m.across);
    }
    PLAIN_LOOP for (; i < in_patches(m.columns); i++) tile[i] = 0;
  }
}

// Sets each of some lines to the sum of the other lines, times elements of the tile. Those lie a
// constant distance apart for each line, and for each other line. With fades, it adds what the line
// held, times those.
INLINE void multiply(global TV* lines, int count, global const TV* others, int other_count,
                     global const T* tile, int line_apart, int other_apart, const TV* fades,
                     int vectors) {
  PLAIN_LOOP for (int pair = 0; pair < vectors; pair += 2) {
    PLAIN_LOOP for (int line = 0; line < count; line += PATCH_LINES) {
      TV sums[PATCH_LINES][2];
      FOR_PATCH(i, j) sums[i][j] = 0;
      global const T* x = tile + line * line_apart;
      global const TV* y = others + pair;
      PLAIN_LOOP for (int other = 0; other < other_count; other++, x += other_apart, y += VECTORS) {
        FOR_PATCH(i, j) sums[i][j] = multiply_add(x[i * line_apart], y[j], sums[i][j]);
      }
      global TV* to = lines + line * VECTORS + pair;
      if (fades) FOR_PATCH(i, j) sums[i][j] += to[i * VECTORS + j] * fades[pair + j];
      FOR_PATCH(i, j) to[i * VECTORS + j] = sums[i][j];
    }
  }
}

// Gives a score of -∞ to the keys of a tile that come after a query.
INLINE void hide_later_keys(global T* scores, const Task* task, int start, int count) {
  PLAIN_LOOP for (int key = max(task->reach - start, 0); key < count; key++) {
    const int earlier = start + key + 1 - task->reach;
    PLAIN_LOOP for (int row = 0; row < earlier; row++) scores[key * ROWS + row] = -INFINITY;
  }
}

// Turns the scores of one vector of queries into weights. It returns what earlier sums fade by.
INLINE TV weigh(global TV* scores, int count, T factor, TV* largest, TV* total) {
  TV grown = *largest, added = 0;
  PLAIN_LOOP for (int key = 0; key < count; key++) grown = LARGER(grown, scores[key * VECTORS]);
  PLAIN_LOOP for (int key = 0; key < count; key++) {
    const TV weight = powers_of_two((scores[key * VECTORS] - grown) * factor);
    scores[key * VECTORS] = weight;
    added += weight;
  }
  const TV fade = powers_of_two((*largest - grown) * factor);
  *largest = grown;
  *total = *total * fade + added;
  return fade;
}

INLINE void transpose_queries(global T* lines, Matrix q) {
  PLAIN_LOOP for (int i = 0; q.rows < ROWS && i < q.columns * VECTORS; i++)((global TV*)lines)[i] =
      0;
  PLAIN_LOOP for (int row = 0; row < q.rows; row++, q.data += q.down) {
    PLAIN_LOOP for (int i = 0; i < q.columns; i++) lines[i * ROWS + row] =
        READ(U, q.data, i * q.across);
  }
}

INLINE void write_sums(const Task* task, global const T* lines, const T* reciprocals) {
  global U* out = task->out;
  const int rows = task->q.rows, columns = task->v.columns;
  PLAIN_LOOP for (int row = 0; row < rows; row++, out += task->out_pitch) {
    PLAIN_LOOP for (int i = 0; i < columns; i++)
        store(out, i, lines[i * ROWS + row] * reciprocals[row]);
  }
}

OUT_OF_LINE void attend_to_keys(const Task* task, const Scratch* scratch, T factor) {
  const Scratch s = *scratch;
  const int vectors = (task->q.rows + 2 * LANES - 1) / (2 * LANES) * 2;
  TV largest[VECTORS], totals[VECTORS], fades[VECTORS];
  PLAIN_LOOP for (int j = 0; j < VECTORS; j++) {
    largest[j] = NO_SCORE;
    totals[j] = 0;
  }
  PLAIN_LOOP for (int i = 0; i < in_patches(task->v.columns) * VECTORS; i++) s.sums[i] = 0;
  transpose_queries((global T*)s.queries, task->q);

  PLAIN_LOOP for (int start = 0; start < task->k.rows; start += KEYS) {
    const int count = min(task->k.rows - start, KEYS);
    copy_tile(s.tile, &task->k, start, count);
    multiply(s.weights, count, s.queries, task->q.columns, s.tile, TILE_PITCH, 1, 0, vectors);
    hide_later_keys((global T*)s.weights, task, start, count);
    PLAIN_LOOP for (int j = 0; j < vectors; j++) {
      fades[j] = weigh(s.weights + j, count, factor, &largest[j], &totals[j]);
    }
    copy_tile(s.tile, &task->v, start, count);
    multiply(s.sums, task->v.columns, s.weights, count, s.tile, 1, TILE_PITCH, fades, vectors);
  }

  T reciprocals[ROWS] ALIGNED;
  PLAIN_LOOP for (int j = 0; j < vectors; j++)((TV*)reciprocals)[j] = RECIPROCAL(totals[j]);
  write_sums(task, (global const T*)s.sums, reciprocals);
}

// Each work-item has SHARE elements of the memory, and takes every few tasks.
LONE_GROUP(ITEMS) attend(PARAMETERS, global T* memory) {
  global TV* const own = (global TV*)(memory + get_group_id(0) * SHARE);
  global TV* const weights = own + MAX_DEPTH * VECTORS;
  global TV* const sums = weights + KEYS * VECTORS;
  const Scratch scratch = {own, weights, sums, (global T*)(sums + MAX_DEPTH * VECTORS)};
  FOR_EACH(turn, tasks) {
    Task task;
    find_task(&task, turn, ARGUMENTS);
    attend_to_keys(&task, &scratch, factor);
  }
}
