// The steps of a merge sort in local memory. A work-item always makes a hand, which is PER_ITEM
// consecutive elements of a sorted run. PER_ITEM is odd, so that hands start in different banks.
#pragma once
#include "sort_group.h"

// Whether it matters where a key came from. An integer can be made again from its key alone.
#define HAS_SOURCES (HAS_VALUES || IS_FLOAT(T))

typedef struct {
  Key keys[TILE + 1];    // a merge reads one key past its last hand
  ushort sources[TILE];  // the slot into which each key was loaded
} Stage;

typedef struct {
  Key keys[PER_ITEM];
  uint sources[PER_ITEM];
} Hand;

// The slots of a stage from start up to end.
typedef struct {
  int start, end;
} Span;

// Sorts the hand at a slot where it lies, by counting the keys that come before each.
INLINE void sort_hand(local Stage* stage, int first) {
  Key keys[PER_ITEM];
  int slots[PER_ITEM];
  FOR_OWN(i) {
    keys[i] = stage->keys[first + i];
    slots[i] = first + i;
  }
  FOR_OWN(i) FOR_OWN(j) {
    if (i < j && keys[j] < keys[i]) {
      slots[i]++;
      slots[j]--;
    }
  }
  FOR_OWN(i) {
    stage->keys[slots[i]] = keys[i];
    if (HAS_SOURCES) stage->sources[slots[i]] = first + i;
  }
}

// How many of the first count elements of a merge come from the left run, which wins ties.
INLINE int count_from_left(local const Stage* stage, Span left, Span right, int count) {
  int low = max(count - (right.end - right.start), 0), high = min(count, left.end - left.start);
  while (low < high) {
    const int middle = (low + high) >> 1;
    const bool taken =
        stage->keys[left.start + middle] <= stage->keys[right.start + count - 1 - middle];
    low = taken ? middle + 1 : low;
    high = taken ? high : middle;
  }
  return low;
}

// The hand that follows the first skipped elements of a merge. Its sources are slots of the runs.
// What lies past the end of the merge is undefined.
INLINE void merge_hand(local const Stage* stage, Hand* hand, Span left, Span right, int skipped) {
  const int from_left = count_from_left(stage, left, right, skipped);
  int a = left.start + from_left, b = right.start + skipped - from_left;
  Key key_a = stage->keys[a], key_b = stage->keys[b];
  FOR_OWN(i) {
    const bool from_right = (a >= left.end) | ((b < right.end) & (key_b < key_a));
    const int source = from_right ? b : a;
    hand->keys[i] = from_right ? key_b : key_a;
    hand->sources[i] = source;
    const Key next = stage->keys[source + 1];
    a = from_right ? a : source + 1;
    b = from_right ? source + 1 : b;
    key_a = from_right ? key_a : next;
    key_b = from_right ? next : key_b;
  }
}

INLINE void put_hand(local Stage* stage, const Hand* hand, int first) {
  FOR_OWN(i) {
    stage->keys[first + i] = hand->keys[i];
    if (HAS_SOURCES) stage->sources[first + i] = hand->sources[i];
  }
}

// Sorts rows that lie one after another, each of this many hands. Only the first wanted hands of
// each row come out right. The work-items that this spares are the last, so whole warps rest.
INLINE void sort_stage(local Stage* stage, uint rows, uint hands, uint wanted) {
  if (ITEM < rows * hands) sort_hand(stage, ITEM * PER_ITEM);
  group_barrier();
  for (uint level = 0; 1u << level < hands; level++) {
    const uint run = 1u << level, per_merge = min(2 * run, wanted);
    const uint per_row = (hands >> (level + 1)) * per_merge + min(hands & (2 * run - 1), per_merge);
    const uint row = ITEM / per_row, merge = ITEM % per_row / per_merge;
    const uint earlier = ITEM % per_row % per_merge;

    const uint end = (row + 1) * hands, useful = min(run, wanted);
    const uint first = row * hands + merge * 2 * run, second = min(first + run, end);
    const Span left = {first * PER_ITEM, min(first + useful, end) * PER_ITEM};
    const Span right = {second * PER_ITEM, min(second + useful, end) * PER_ITEM};
    Hand hand;
    if (row < rows) {
      merge_hand(stage, &hand, left, right, earlier * PER_ITEM);
      if (HAS_SOURCES) FOR_OWN(i) hand.sources[i] = stage->sources[hand.sources[i]];
    }
    group_barrier();
    if (row < rows) put_hand(stage, &hand, (first + earlier) * PER_ITEM);
    group_barrier();
  }
}
