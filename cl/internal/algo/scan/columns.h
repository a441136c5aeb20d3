// Totals or scans the chunks of columns, in an array of outer × length × inner. A work-item takes
// one chunk of a band of columns. A scan starts from the chunk's entry in starts, if there are any.
#pragma once
#include "loops.h"
#include "op.h"
#include "walk.h"

#define COLUMN_PARAMETERS                                                                       \
  long tasks, global T *RESTRICT out, global const T *RESTRICT in, long offset,                 \
      global const T *starts, long length, long inner, long chunk, long chunks, int band_width, \
      int exclusive

#define MOST_COLUMNS (SERIAL ? ROOM : 1)

// The rows whose loads a GPU has in flight together.
#define AHEAD (SERIAL ? 1 : 8)

INLINE void go_down(bool scans, long task, COLUMN_PARAMETERS) {
  const Band band = band_of(task, inner, SERIAL ? band_width : 1);
  const int width = SERIAL ? band.width : 1;
  const long part = quotient(band.first, inner), matrix = quotient(part, chunks);
  const long start = (part - matrix * chunks) * chunk;
  const int count = min(chunk, length - start);
  long at = (matrix * length + start - part) * inner + band.first;

  T totals[MOST_COLUMNS], errors[MOST_COLUMNS];
  for (int j = 0; j < width; j++) {
    totals[j] = starts != 0 ? starts[band.first + j] : identity();
    errors[j] = 0;
  }
  for (int row = 0; row < count; row += AHEAD, at += AHEAD * inner) {
    for (int j = 0; j < width; j++) {
      T x[AHEAD];
      UNROLLED for (int i = 0; i < AHEAD; i++) x[i] =
          in[offset + at + j + (row + i < count ? i * inner : 0)];
      UNROLLED for (int i = 0; i < AHEAD; i++) {
        if (row + i >= count) continue;
        const T before = settled(totals[j], errors[j]);
        accumulate(totals + j, errors + j, x[i]);
        if (scans) out[at + j + i * inner] = exclusive ? before : settled(totals[j], errors[j]);
      }
    }
  }
  if (scans) return;
  for (int j = 0; j < width; j++) out[band.first + j] = settled(totals[j], errors[j]);
}

#define COLUMN_ARGUMENTS \
  tasks, out, in, offset, starts, length, inner, chunk, chunks, band_width, exclusive

GROUP(ITEMS) total_columns(COLUMN_PARAMETERS) {
  FOR_EACH(task, tasks) go_down(false, task, COLUMN_ARGUMENTS);
}

GROUP(ITEMS) scan_columns(COLUMN_PARAMETERS) {
  FOR_EACH(task, tasks) go_down(true, task, COLUMN_ARGUMENTS);
}
