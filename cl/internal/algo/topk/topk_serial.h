// Selection by one work-item for each row. It gathers the elements that reach a limit in a pool, in
// the order of their indices. When the pool is full it keeps the k best, and tightens the limit.
// The winners stay in that order, for a stable sort to finish.
#pragma once
#include "key.h"

typedef struct {
  global Key* keys;
  global int* indices;
  int size, capacity, k;
  Key limit;    // the worst key that can still win
  bool closed;  // whether no key can
} Pool;

INLINE int count_reaching(const Pool* pool, Key limit) {
  int count = 0;
  for (int i = 0; i < pool->size; i++) count += pool->keys[i] <= limit;
  return count;
}

// Keeps the k best, and returns a key that they all reach. It finds that key by bisection, since
// counting runs on whole vectors and has no branches.
__attribute__((noinline)) Key shrink(Pool* pool) {
  Key low = LAST_KEY, high = 0;
  for (int i = 0; i < pool->size; i++) {
    low = min(low, pool->keys[i]);
    high = max(high, pool->keys[i]);
  }
  int better = 0;  // how many keys are below low
  while (low < high) {
    const Key middle = low + (high - low) / 2;
    const int count = count_reaching(pool, middle);
    if (count >= pool->k) high = middle;
    if (count == pool->k) break;
    if (count < pool->k) {
      low = middle + 1;
      better = count;
    }
  }
  int ties = pool->k - better, size = 0;  // how many keys from low to high stay
  for (int i = 0; i < pool->size; i++) {
    const Key key = pool->keys[i];
    const int tied = (key >= low) & (key <= high) & (ties > 0);
    pool->keys[size] = key;
    pool->indices[size] = pool->indices[i];
    size += (key < low) | tied;
    ties -= tied;
  }
  pool->size = size;
  return high;
}

// Offers the values from start up to end. The pool has room for a STRETCH past its capacity.
INLINE void offer(Pool* pool, global const T* values, long start, long end, bool descending) {
  for (long first = start; first < end && !pool->closed; first += STRETCH) {
    const int count = min(end - first, (long)STRETCH);
    const Key limit = pool->limit;
    Key keys[STRETCH], best = LAST_KEY;
    for (int i = 0; i < count; i++) {
      keys[i] = key_of(values[first + i], descending);
      best = min(best, keys[i]);
    }
    if (best > limit) continue;
    int size = pool->size;
    for (int i = 0; i < count; i++) {
      pool->keys[size] = keys[i];
      pool->indices[size] = first + i;
      size += keys[i] <= limit;
    }
    pool->size = size;
    if (size < pool->capacity) continue;
    // A later element loses a tie.
    const Key reached = shrink(pool);
    pool->closed = reached == 0;
    pool->limit = reached - 1;
  }
}

// Unless shift is zero, bests has the best of each block of 1 << shift elements. A first round then
// selects among those, for a limit that rules out most blocks. Each group has a pool of its own.
GROUP(1)
select_rows(long rows, global T* top, global int* indices, global const T* in, long offset,
            long length, int k, int descending, int shift, global const T* bests, int capacity,
            global BITS(T) * pool_keys, global int* pool_indices) {
  FOR_EACH(row, rows) {
    global const T* values = in + offset + row * length;
    const long own = get_group_id(0) * ((long)capacity + STRETCH);
    const long blocks = shift ? ((length - 1) >> shift) + 1 : 0;
    Key limit = LAST_KEY;
#pragma nounroll
    for (int round = shift ? 0 : 1; round < 2; round++) {
      Pool pool = {pool_keys + own, pool_indices + own, 0, capacity, k, limit, false};
      const bool by_blocks = shift && round == 1;
      global const T* from = round == 0 ? bests + row * blocks : values;
      const long size = round == 0 ? blocks : length, step = by_blocks ? 1 << shift : size;
      for (long block = 0, start = 0; start < size; block++, start += step) {
        if (by_blocks && key_of(bests[row * blocks + block], descending) > pool.limit) continue;
        offer(&pool, from, start, min(start + step, size), descending);
      }
      limit = shrink(&pool);
    }
    for (int i = 0; i < k; i++) {
      const int index = pool_indices[own + i];
      top[row * k + i] = values[index];
      indices[row * k + i] = index;
    }
  }
}
