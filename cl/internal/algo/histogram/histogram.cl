// Each group counts one part of the input into its own row of counts, which starts as zeros.
// It counts in local memory where the bins fit there.
#include "walk.h"

#define LOCAL_BINS 4096

// The last bin whose lower edge is not above x, or -1 if x lies outside the edges.
int bin_of(T x, global const T* edges, int bins) {
  if (!(x >= edges[0] && x <= edges[bins])) return -1;
  int low = 0;
  for (int span = bins; span > 1; span -= span / 2) {
    if (edges[low + span / 2] <= x) low += span / 2;
  }
  return low;
}

GROUP(ITEMS)
count_into_bins(long n, WALK_PARAMETERS, global uint* counts, global const T* in,
                global const T* edges, int bins) {
  const Walk walk = WALK;
  const long part = (n + get_num_groups(0) - 1) / get_num_groups(0), start = get_group_id(0) * part;
  const long end = min(start + part, n);
  counts += get_group_id(0) * (long)bins;
#if SERIAL
  FOR_RUNS(run, &walk, walk.start, rank, start, end) {
    for (long i = 0; i < run.count; i++) {
      const int bin = bin_of(in[run.at.of[0] + i * walk.strides[0][0]], edges, bins);
      if (bin >= 0) counts[bin]++;
    }
  }
#else
  local uint near[LOCAL_BINS];
  const bool contiguous = rank == 1 && walk.strides[0][0] == 1;
  const int item = get_local_id(0), near_bins = min(bins, LOCAL_BINS);
  for (int bin = item; bin < near_bins; bin += ITEMS) near[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (long i = start + item; i < end; i += ITEMS) {
    const long at = contiguous ? walk.start.of[0] + i : seek(&walk, walk.start, 0, rank, i).of[0];
    const int bin = bin_of(in[at], edges, bins);
    if (bin >= LOCAL_BINS) {
      atomic_inc(counts + bin);
    } else if (bin >= 0) {
      atomic_inc(near + bin);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = item; bin < near_bins; bin += ITEMS) counts[bin] = near[bin];
#endif
}
