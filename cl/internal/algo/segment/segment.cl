// Combines each row of out with a segment of the input's rows.
//
// A work-item takes one chunk of rows, for a band of columns. A segment that lies inside the chunk
// goes straight to out. The chunk's first and last segments may go on in other chunks, so their
// values go to two rows of ends, with their keys. The host then runs the same kernel on those rows,
// until there is one chunk. So each row of out is written once, by one work-item for each column.
#include "indices.h"
#include "op.h"
#include "walk.h"

// The views of the walk, which is over the columns.
enum { OUT, IN };

GROUP(ITEMS) fill_with_identity(long n, global T* out) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    for (long i = task * RUN; i < min((task + 1) * RUN, n); i++) out[i] = identity();
  }
}

GROUP(ITEMS) indices_to_keys(long n, global uint* keys, INDEX_PARAMETERS) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    for (long i = task * RUN; i < min((task + 1) * RUN, n); i++) {
      keys[i] = max(row_at(i, INDEX_ARGUMENTS), 0L);
    }
  }
}

// The suspect is for an offset out of range, and falling is the one for an offset that falls.
GROUP(ITEMS)
check_offsets(long n, global const int* offsets, long first, int wide, long rows, FAULT_PARAMETERS,
              int falling) {
  FOR_EACH(task, (n + RUN - 1) / RUN) {
    for (long i = task * RUN; i < min((task + 1) * RUN, n); i++) {
      const long offset = index_at(offsets, wide, first + i);
      const long before = i > 0 ? index_at(offsets, wide, first + i - 1) : 0;
      if (offset < 0 || offset > rows) {
        report_fault(faults, suspect, i, offset, rows);
      } else if (offset < before && before <= rows) {
        report_fault(faults, falling, i, offset, before);
      }
    }
  }
}

// Where the rows' keys come from: a list, or else offsets. A row before the first offset has the
// key -1, and one after the last has the number of segments.
typedef struct {
  global const int *keys, *offsets;
  long first;
  int wide, segments;
} Grouping;

// Where a segment ends.
INLINE long end_of(const Grouping* g, int key) {
  return key < g->segments ? index_at(g->offsets, g->wide, g->first + key + 1) : LONG_MAX;
}

// The key of a row, which is not below least. It is usually that one or the next.
INLINE int key_of_row(const Grouping* g, long row, int least) {
  if (g->keys != 0) return g->keys[row];
  if (row < end_of(g, least)) return least;
  if (row < end_of(g, least + 1)) return least + 1;
  int low = least + 2, high = g->segments;
  while (low < high) {
    const int middle = low + (high - low) / 2;
    const bool ended = end_of(g, middle) <= row;
    low = ended ? middle + 1 : low;
    high = ended ? high : middle;
  }
  return low;
}

// A work-item's running results, and where they go.
typedef struct {
  T totals[BAND_WIDTH], errors[BAND_WIDTH];
  global T *out, *ends;  // both at the band's first column
  global int* end_keys;  // null unless this item writes them
  long out_row_step, out_column_step, ends_row_step;
  int segments;
} Results;

INLINE void restart(Results* r, int width) {
  for (int j = 0; j < width; j++) {
    r->totals[j] = identity();
    r->errors[j] = 0;
  }
}

// Ends a segment, in row 0 or 1 of the chunk's ends, or for NO_END in out.
#define NO_END -1
INLINE void finish(Results* r, int width, int key, int end) {
  if (end != NO_END && r->ends != 0) {
    for (int j = 0; j < width; j++) {
      r->ends[end * r->ends_row_step + j] = settled(r->totals[j], r->errors[j]);
    }
    if (r->end_keys != 0) r->end_keys[end] = key;
  } else if (key >= 0 && key < r->segments) {
    for (int j = 0; j < width; j++) {
      global T* element = r->out + key * r->out_row_step + j * r->out_column_step;
      *element = combine(*element, settled(r->totals[j], r->errors[j]));
    }
  }
  restart(r, width);
}

// The rows whose loads a GPU has in flight together.
#define AHEAD (SERIAL ? 1 : 4)

INLINE void take_chunk(Results r, int width, const Grouping* g, long start, long end,
                       global const T* in, long row_step, long column_step,
                       global const int* order) {
  restart(&r, width);
  int key = key_of_row(g, start, -1);
  bool first = true;
  for (long batch = start; batch < end; batch += AHEAD) {
    global const T* values[AHEAD];
    T leading[AHEAD];
    UNROLLED for (int i = 0; i < AHEAD; i++) {
      const long row = min(batch + i, end - 1);
      values[i] = in + (order != 0 ? order[row] : row) * row_step;
      leading[i] = values[i][0];
    }
    UNROLLED for (int i = 0; i < AHEAD; i++) {
      if (batch + i >= end) break;
      const int next = key_of_row(g, batch + i, key);
      if (next != key) {
        finish(&r, width, key, first ? 0 : NO_END);
        first = false;
        key = next;
      }
      for (int j = 0; j < width; j++) {
        accumulate(r.totals + j, r.errors + j,
                   width == 1 ? leading[i] : values[i][j * column_step]);
      }
    }
  }
  if (first && r.ends != 0) finish(&r, width, key, 0);  // and the identity goes to the other end
  finish(&r, width, key, 1);
}

GROUP(ITEMS)
combine_segments(long tasks, long rows, long columns, long chunk, long bands, WALK_PARAMETERS,
                 global T* out, long out_step, int segments, global const T* in, long in_step,
                 global const int* order, global const int* keys, global const int* offsets,
                 long first_offset, int wide, global T* ends, global int* end_keys,
                 FAULT_PARAMETERS) {
  FOR_EACH(task, tasks) {
    if (faults[0] != 0) continue;  // the keys or offsets may mean nothing
    const Walk walk = WALK;
    const long number = quotient(task, bands), start = number * chunk,
               end = min(start + chunk, rows);
    const Band band = band_at(task - number * bands, walk.sizes[0]);
    const Place at = seek(&walk, walk.start, 0, rank, band.first), step = step_along(&walk, 0);
    const Grouping g = {keys, offsets, first_offset, wide, segments};
    Results r;
    r.out = out + at.of[OUT];
    r.ends = ends != 0 ? ends + 2 * number * columns + band.first : 0;
    r.end_keys = ends != 0 && band.first == 0 ? end_keys + 2 * number : 0;
    r.out_row_step = out_step;
    r.out_column_step = step.of[OUT];
    r.ends_row_step = columns;
    r.segments = segments;
    if (band.width == 1) {  // known, so that the running result stays in registers
      take_chunk(r, 1, &g, start, end, in + at.of[IN], in_step, 0, order);
    } else {
      take_chunk(r, band.width, &g, start, end, in + at.of[IN], in_step, step.of[IN], order);
    }
  }
}
