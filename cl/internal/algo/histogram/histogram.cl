// Counts the elements of a walk into the bins between rising edges.
#include "short_walk.h"

// Where x would lie among even bins. It never falls as x rises.
INLINE float place_of(T x, T lowest, float scale) {
#if IS_FLOAT(T)
  return (float)(x - lowest) * scale;
#else
  return (float)((BITS(T))x - (BITS(T))lowest) * scale;
#endif
}

INLINE float scale_of(T lowest, T highest, int bins) { return bins / place_of(highest, lowest, 1); }

// Sets bin, which starts as 0, to the last whose lower edge is not above x.
#define SEARCH(bin, x, edges, bins)                 \
  for (int span = bins; span > 1; span -= span / 2) \
    bin += edges[bin + span / 2] <= x ? span / 2 : 0;

// The bin of an x within the edges. It tries the one that even edges would give first.
INLINE int bin_of(T x, global const T* edges, int bins, T lowest, float scale) {
  const float place = place_of(x, lowest, scale);
  const int guess = place < bins - 1 ? (int)place : bins - 1;
  if ((edges[guess] <= x) & (x < edges[guess + 1])) return guess;
  int bin = 0;
  SEARCH(bin, x, edges, bins)
  return bin;
}

#if SERIAL
// Each work-item counts one part into its own row of counts, which start as zeros.
GROUP(1)
count_parts(long n, WALK_PARAMETERS, global uint* counts, global const T* in, global const T* edges,
            int bins) {
  if (n == 0) return;
  const Walk walk = WALK;
  const long part = (n + get_num_groups(0) - 1) / get_num_groups(0), start = get_group_id(0) * part;
  const long end = min(start + part, n);
  const T lowest = edges[0], highest = edges[bins];
  const float scale = scale_of(lowest, highest, bins);
  counts += get_group_id(0) * (long)bins;
  FOR_RUNS(run, &walk, walk.start, rank, start, end) {
    for (long i = 0; i < run.count; i++) {
      const T x = in[run.at.of[0] + i * walk.strides[0][0]];
      if (x >= lowest && x <= highest) counts[bin_of(x, edges, bins, lowest, scale)]++;
    }
  }
}
#else
// bin_of in local memory. If every edge is close to its even place, only the nearest needs a look.
INLINE int near_bin_of(T x, local const T* edges, int bins, bool even, T lowest, float scale) {
  if (even) {
    const int nearest = place_of(x, lowest, scale) + 0.5f;
    return min(nearest - (x < edges[nearest]), bins - 1);
  }
  int bin = 0;
  SEARCH(bin, x, edges, bins)
  return bin;
}

// The counts have 64 bits, and start as zeros. OpenCL's atomics have 32.
// may_carry says whether there are enough elements for that to matter.
#define PARAMETERS                                                                                 \
  SHORT_WALK_PARAMETERS, global uint *counts, global const T *in, global const T *edges, int bins, \
      int may_carry

INLINE void add_count(global uint* counts, int bin, uint count, bool may_carry) {
#ifdef __ENDIAN_LITTLE__
  enum { LOW, HIGH };
#else
  enum { HIGH, LOW };
#endif
  if (!may_carry) {
    atomic_add(counts + 2 * bin + LOW, count);  // without a result, nothing waits for it
  } else if (atomic_add(counts + 2 * bin + LOW, count) > UINT_MAX - count) {
    atomic_inc(counts + 2 * bin + HIGH);
  }
}

// A group counts one part of the elements into one window of the bins, in local memory.
GROUP(ITEMS) count_in_windows(PARAMETERS) {
  local uint near_counts[WINDOW + 1], uneven;
  local T near_edges[WINDOW + 1];
  const uint windows = (bins + WINDOW - 1) / WINDOW, group = get_group_id(0),
             item = get_local_id(0);
  const int first = group % windows * WINDOW, size = min(bins - first, WINDOW);
  const T lowest = edges[first], highest = edges[first + size];
  const float scale = scale_of(lowest, highest, size);
  if (item == 0) uneven = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma nounroll
  for (int i = item; i <= size; i += ITEMS) {
    near_edges[i] = edges[first + i];
    near_counts[i] = 0;
    if (!(fabs(place_of(near_edges[i], lowest, scale) - i) < 0.25f)) atomic_or(&uneven, 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const ShortWalk walk = SHORT_WALK;
  const bool even = !uneven;
  const bool closed = first + size == bins;  // only the last bin holds its upper edge
  const uint stride = 4 * ITEMS * ((uint)get_num_groups(0) / windows);
  for (uint turn = 4 * (group / windows * ITEMS + item); turn < turns; turn += stride) {
    const Quad quad = quad_at(&walk, turn);
    T x[4];
    READ_QUAD(T, x, in + offset_0, &quad, 0)
    FOR_LANES(lane) {
      if ((lane < quad.count) & (x[lane] >= lowest) &
          ((x[lane] < highest) | (closed & (x[lane] == highest)))) {
        atomic_inc(near_counts + near_bin_of(x[lane], near_edges, size, even, lowest, scale));
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma nounroll
  for (int i = item; i < size; i += ITEMS) {
    if (near_counts[i] != 0) add_count(counts, first + i, near_counts[i], may_carry);
  }
}

// For more bins than a few windows hold. A work-item takes one quad.
GROUP(ITEMS) count_directly(PARAMETERS) {
  FOR_EACH(task, (turns + 3) / 4) {
    const ShortWalk walk = SHORT_WALK;
    const T lowest = edges[0], highest = edges[bins];
    const float scale = scale_of(lowest, highest, bins);
    const Quad quad = quad_at(&walk, 4 * task);
    T x[4];
    READ_QUAD(T, x, in + offset_0, &quad, 0)
    FOR_LANES(lane) {
      if (lane < quad.count && x[lane] >= lowest && x[lane] <= highest) {
        add_count(counts, bin_of(x[lane], edges, bins, lowest, scale), 1, may_carry);
      }
    }
  }
}
#endif
