// Combines rows by index, for CPUs. Each work-item takes one part of the rows into a table of its
// own, which is like dst, but of running results. Then the tables are merged into dst in order.
#include "indices.h"
#include "op.h"
#include "walk.h"

// An entry of a table is a total and its error.
enum { TOTAL, ERROR, ENTRY };

INLINE void add_to_entry(global T* entry, T x) {
  T total = entry[TOTAL], error = entry[ERROR];
  accumulate_and_settle(&total, &error, x);
  entry[TOTAL] = total;
  entry[ERROR] = error;
}

GROUP(1)
fill_tables(long parts, global T* tables, long n, long columns, global const T* src, long offset,
            long row_step, long column_step, INDEX_PARAMETERS) {
  FOR_EACH(part, parts) {
    global T* table = tables + part * rows * columns * ENTRY;
    for (long i = 0; i < rows * columns; i++) {
      table[i * ENTRY + TOTAL] = identity();
      table[i * ENTRY + ERROR] = 0;
    }
    const long share = (n + parts - 1) / parts, end = min((part + 1) * share, n);
    for (long i = part * share; i < end; i++) {
      const long row = row_at(i, INDEX_ARGUMENTS);
      global const T* values = src + offset + i * row_step;
      if (row < 0) continue;
      if (columns == 1) {  // which spares single elements the setting up of a loop
        add_to_entry(table + row * ENTRY, values[0]);
        continue;
      }
      for (long j = 0; j < columns; j++)
        add_to_entry(table + (row * columns + j) * ENTRY, values[j * column_step]);
    }
  }
}

// The walk is over the size elements of dst.
GROUP(1)
merge_tables(long size, WALK_PARAMETERS, global T* dst, global const T* tables, long parts) {
  FOR_EACH(task, (size + RUN - 1) / RUN) {
    const Walk walk = WALK;
    const long start = task * RUN, end = min(start + RUN, size);
    FOR_RUNS(run, &walk, walk.start, rank, start, end) {
      for (long i = 0; i < run.count; i++) {
        T total = identity(), error = 0;
        for (long part = 0; part < parts; part++) {
          accumulate(&total, &error, tables[(part * size + run.turn + i) * ENTRY + TOTAL]);
        }
        // An element that no index named keeps its bits, such as the sign of a zero.
        global T* element = dst + run.at.of[0] + i * walk.strides[0][0];
        total = settled(total, error);
        if (PASTE(as_, BITS(T))(total) != PASTE(as_, BITS(T))(identity())) {
          *element = combine(*element, total);
        }
      }
    }
  }
}
