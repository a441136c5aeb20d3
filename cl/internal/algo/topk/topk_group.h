// Selection by one work-group for each row. The group keeps a limit, a rank that k candidates are
// known to reach, and gathers those that reach it in a pool in local memory. When the pool
// overflows the group sorts it, keeps k, and tightens the limit. Usually one small sort at the end
// is enough. For a long row, the host first selects k blocks in the same way.
#pragma once
#include "topk_rank.h"

#define POOL (2 * MAX_SELECTED)
#define HAND 16  // how many candidates a work-item holds in a round

typedef struct {
  Key keys[POOL];
  uint indices[POOL];
  int size;  // counts those that did not fit, too
} Pool;

Rank pool_get(local const Pool* pool, int at) { return rank_of(pool->keys[at], pool->indices[at]); }

void pool_put(local Pool* pool, int at, Rank rank) {
  pool->keys[at] = rank.key;
  pool->indices[at] = rank.index;
}

// A bitonic sort of the first size entries. Every comparison puts the better one first, so any size
// works without padding.
void sort_bitonic(local Pool* pool, int size) {
  for (int run = 1, step = 1; run < size;) {
    const int partner = step == run ? 2 * run - 1 : step;
    for (int pair = get_local_id(0); pair < size; pair += ITEMS) {
      const int low = 2 * pair - (pair & (step - 1)), high = low ^ partner;
      if (low >= size) break;
      if (high >= size) continue;
      const Rank a = pool_get(pool, low), b = pool_get(pool, high);
      if (precedes(b, a)) {
        pool_put(pool, low, b);
        pool_put(pool, high, a);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((step /= 2) == 0) step = run *= 2;
  }
}

// Sorts one entry for each item at most, by counting those that precede it. No two may be equal.
void sort_by_counting(local Pool* pool, int size) {
  const int item = get_local_id(0);
  Rank own = LAST_RANK;
  int place = 0;
  if (item < size) {
    own = pool_get(pool, item);
    for (int i = 0; i < size; i++) place += precedes(pool_get(pool, i), own);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < size) pool_put(pool, place, own);
  barrier(CLK_LOCAL_MEM_FENCE);
}

typedef struct {
  Rank ranks[HAND];
  uint waiting;  // a bit for each rank that is still to be offered to the pool
} Hand;

// Each round samples the whole row, so that sorted input does not overflow the pool at every one.
void deal(Hand* hand, const Candidates* from, int round, int rounds) {
  hand->waiting = 0;
#pragma unroll
  for (int i = 0; i < HAND; i++) {
    const uint candidate = (i * rounds + round) * ITEMS + get_local_id(0);
    hand->ranks[i].index = index_of(from, min(candidate, from->count - 1));
    hand->waiting |= (uint)((candidate < from->count) & (hand->ranks[i].index < from->length)) << i;
  }
#pragma unroll
  for (int i = 0; i < HAND; i++) {
    const T value = from->values[min(hand->ranks[i].index, from->length - 1)];
    hand->ranks[i].key = key_of(value, from->descending);
  }
}

// Moves the ranks that reach the limit to the pool. Those that do not fit go on waiting.
void offer(Hand* hand, local Pool* pool, Rank limit) {
#pragma unroll
  for (int i = 0; i < HAND; i++) hand->waiting &= ~((uint)precedes(limit, hand->ranks[i]) << i);
  if (hand->waiting == 0) return;
  int at = atomic_add(&pool->size, (int)popcount(hand->waiting));
#pragma unroll
  for (int i = 0; i < HAND; i++) {
    if ((hand->waiting >> i & 1) && at < POOL) {
      pool_put(pool, at++, hand->ranks[i]);
      hand->waiting ^= 1u << i;
    }
  }
}

// An empty hand gives a rank that follows every element's, and is no other item's.
Rank best_of_hand(const Hand* hand) {
  Rank best = rank_of(LAST_KEY, UINT_MAX - get_local_id(0));
#pragma unroll
  for (int i = 0; i < HAND; i++) {
    if ((hand->waiting >> i & 1) && precedes(hand->ranks[i], best)) best = hand->ranks[i];
  }
  return best;
}

GROUP(ITEMS) select_by_group(SELECT_PARAMETERS) {
  local Pool pool;
  const int item = get_local_id(0);
  const long row = get_group_id(0);
  const Candidates from = CANDIDATES_OF(row);
  const int rounds = (from.count + HAND * ITEMS - 1) / (HAND * ITEMS);
  Rank limit = LAST_RANK;
  if (shift) limit = limit_of_blocks(&from, block_bests[row * k + k - 1]);
  Hand hand;
  deal(&hand, &from, 0, rounds);

  // Without blocks, the first limit is the kth best of the best that each item holds.
  const bool sample = shift == 0 && k <= ITEMS && from.count > 2 * ITEMS;
  if (sample) pool_put(&pool, item, best_of_hand(&hand));
  if (item == 0) pool.size = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  sort_by_counting(&pool, sample ? ITEMS : 0);
  if (sample) limit = pool_get(&pool, k - 1);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int round = 0; round < rounds;) {
    offer(&hand, &pool, limit);
    barrier(CLK_LOCAL_MEM_FENCE);
    const int offered = pool.size;
    const bool overflow = offered > POOL;
    if (!overflow && ++round < rounds) deal(&hand, &from, round, rounds);
    // A sort of nothing stands in for a branch, so that every item meets every barrier.
    const int to_sort = overflow || round == rounds ? min(offered, POOL) : 0;
    sort_by_counting(&pool, to_sort <= ITEMS ? to_sort : 0);
    sort_bitonic(&pool, to_sort <= ITEMS ? 0 : to_sort);
    if (overflow) limit = pool_get(&pool, k - 1);
    if (overflow && item == 0) pool.size = k;
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int i = item; i < k; i += ITEMS) {
    top[row * k + i] = from.values[pool.indices[i]];
    indices[row * k + i] = pool.indices[i];
  }
}
