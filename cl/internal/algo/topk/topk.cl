// The k best elements of each row. Every one of them lies in one of the k blocks whose own best
// elements rank highest, with ties going to the lower block. So for a long row and a small k, the
// host finds the best of each block, and a selection then looks inside only the best blocks. Such
// rows are read once in full, whatever their order.
#include "key.h"
#if SERIAL
#include "topk_serial.h"
#else
#include "topk_group.h"
#include "topk_radix.h"
#endif

// A block is 1 << shift elements. The last of a row may be short.
#define BEST_PARAMETERS                                                                 \
  long tasks, global T *bests, global const T *in, long offset, long length, int shift, \
      long blocks, int descending

#if SERIAL
// A work-item takes a run of neighbouring blocks in one row.
GROUP(ITEMS) best_of_blocks(BEST_PARAMETERS) {
  FOR_EACH(task, tasks) {
    const long runs = (blocks + BLOCKS_PER_RUN - 1) / BLOCKS_PER_RUN;
    const long row = task / runs, first = task % runs * BLOCKS_PER_RUN;
    global const T* values = in + offset + row * length;
    for (long block = first; block < min(first + BLOCKS_PER_RUN, blocks); block++) {
      const long end = min((block + 1) << shift, length);
      Key best = LAST_KEY;
      for (long i = block << shift; i < end; i++) {
        const Key key = key_of(values[i], descending);
        best = key < best ? key : best;
      }
      bests[row * blocks + block] = value_of(best, descending);
    }
  }
}
#else
// A quad is the four elements of one vector.
#define QUADS (TILE / 4)

Key best_of_quad(VECTOR(T, 4) quad, bool descending) {
  return min(min(key_of(quad.x, descending), key_of(quad.y, descending)),
             min(key_of(quad.z, descending), key_of(quad.w, descending)));
}

// A quad at any address. The element at last stands in for those past it.
VECTOR(T, 4) clamped_quad(global const T* values, int i, int last) {
  return (VECTOR(T, 4))(values[min(i, last)], values[min(i + 1, last)], values[min(i + 2, last)],
                        values[min(i + 3, last)]);
}

// A group takes one tile of a row: first the best of each quad, then of each block's quads.
GROUP(ITEMS) best_of_blocks(BEST_PARAMETERS) {
  local Key quads[QUADS];
  const int item = get_local_id(0);
  const uint tiles = (length + TILE - 1) / TILE, task = get_group_id(0);
  const long row = task / tiles, start = (long)(task % tiles) * TILE;
  const long at = offset + row * length + start;
  const int size = min((long)TILE, length - start);

  if (size == TILE && at % 4 == 0) {
    global const VECTOR(T, 4)* vectors = (global const VECTOR(T, 4)*)(in + at);
#pragma unroll
    for (int i = 0; i < QUADS; i += ITEMS) {
      quads[i + item] = best_of_quad(vectors[i + item], descending);
    }
  } else {
#pragma unroll
    for (int i = 0; i < QUADS; i += ITEMS) {
      quads[i + item] = best_of_quad(clamped_quad(in + at, 4 * (i + item), size - 1), descending);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (item << shift < size) {
    const int count = 1 << (shift - 2);
    Key best = LAST_KEY;
    // Each item starts at another quad of its block, to spread the reads over the banks.
    for (int i = 0; i < count; i++)
      best = min(best, quads[item * count + ((i + item) & (count - 1))]);
    bests[row * blocks + (start >> shift) + item] = value_of(best, descending);
  }
}
#endif
