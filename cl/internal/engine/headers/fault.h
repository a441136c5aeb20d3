// How a kernel reports a bad index, which only the device can find. See fault.go.
#pragma once
#include "common.h"

#define FAULT_PARAMETERS global long *faults, int suspect

// The first work-item to find a fault in a scope records three values for the message.
INLINE void report_fault(FAULT_PARAMETERS, long a, long b, long c) {
  if (atomic_cmpxchg((global int*)faults, 0, 1) != 0) return;
  faults[1] = suspect;
  faults[2] = a;
  faults[3] = b;
  faults[4] = c;
}

// Element i of an array of int32 indices, or of int64 ones if it is wide. One program serves both.
INLINE long index_at(global const int* indices, int wide, long i) {
  return wide ? ((global const long*)indices)[i] : indices[i];
}
