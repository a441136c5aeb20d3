// Combines each row of out with a segment of the input's rows.
//
// A group takes one chunk of rows, for a band of columns. A segment that lies inside the chunk goes
// straight to out. The chunk's first and last segments may go on in other chunks, so their values
// go to two rows of ends, with their keys. The host then runs the same kernel on those rows, until
// there is one chunk. So each element of out is written once.
#include "indices.h"
#include "op.h"
#if SERIAL
#include "chunk_serial.h"
#else
#include "chunk_groups.h"
#endif

GROUP(ITEMS) indices_to_keys(long n, global uint* restrict keys, INDEX_PARAMETERS) {
  FOR_RUN(i, n) keys[i] = max(row_at(i, INDEX_ARGUMENTS), 0L);
}

// Fills out with the identity, and checks the offsets. The suspect is for an offset out of range,
// and falling is the one for an offset that falls.
GROUP(ITEMS)
start_segments(long n, global T* out, long size, global const int* offsets, long count, long first,
               int wide, long rows, FAULT_PARAMETERS, int falling) {
  FOR_RUN(i, size) out[i] = identity();
  FOR_RUN(i, count) {
    const long offset = index_at(offsets, wide, first + i);
    const long before = i > 0 ? index_at(offsets, wide, first + i - 1) : 0;
    if (offset < 0 || offset > rows) {
      report_fault(faults, suspect, i, offset, rows);
    } else if (offset < before && before <= rows) {
      report_fault(faults, falling, i, offset, before);
    }
  }
}
