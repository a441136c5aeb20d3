// Moves elements of type T between a list and a table. Each element of the list has an index, and a
// line of the table that the index points into.
#include "convert.h"
#include "fault.h"

// The views of the walk.
enum { LIST, INDICES, LINES };

#define PARAMETERS                                                                              \
  global T *list, global const int *indices, int wide, global T *table, long length, long step, \
      int to_table, FAULT_PARAMETERS

#if SERIAL
#include "move_serial.h"
#else
#include "move_groups.h"
#endif
