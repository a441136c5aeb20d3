// A vector of indices that name the rows of a table.
#pragma once
#include "fault.h"

#define INDEX_PARAMETERS                                                                  \
  global const int *indices, int wide, long indices_offset, long indices_step, long rows, \
      FAULT_PARAMETERS
#define INDEX_ARGUMENTS indices, wide, indices_offset, indices_step, rows, faults, suspect

// The row that index i names. One out of range is reported, and gives -1.
INLINE long row_at(long i, INDEX_PARAMETERS) {
  const long row = index_at(indices, wide, indices_offset + i * indices_step);
  if (row >= 0 && row < rows) return row;
  report_fault(faults, suspect, row, rows, 0);
  return -1;
}
