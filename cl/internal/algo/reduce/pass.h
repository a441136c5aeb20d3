// One pass of a reduction; see serial.go. The first axes of the walk run along a line, and the
// others from line to line. View 0 is where a chunk's value goes.
#pragma once
#include "walk.h"

typedef struct {
  Place line;       // where the line starts
  long start, end;  // the chunk's turns along it
  long result;      // the index of the chunk's value
} Chunk;

INLINE Chunk chunk_at(const Walk* walk, long task, long length, long lines, long chunk,
                      int line_axes) {
  const long number = task < lines ? 0 : quotient(task, lines), start = number * chunk;
  const Place line = seek(walk, walk->start, line_axes, walk->rank, task - number * lines);
  const Chunk found = {line, start, min(start + chunk, length), line.of[0] + number * lines};
  return found;
}
