// Selection by one work-item for each row. The row's results serve as a heap of the best so far,
// with the worst at the root, and a heap sort then puts them in order.
#pragma once
#include "topk.h"

typedef struct {
  global T* values;
  global int* indices;
  int descending;
} Heap;

Rank heap_rank(const Heap* heap, int at) {
  return rank_of(key_of(heap->values[at], heap->descending), heap->indices[at]);
}

void heap_put(const Heap* heap, int at, T value, int index) {
  heap->values[at] = value;
  heap->indices[at] = index;
}

void heap_move(const Heap* heap, int to, int from) {
  heap_put(heap, to, heap->values[from], heap->indices[from]);
}

// Adds an element to a heap that has size others.
void heap_push(const Heap* heap, int size, T value, int index) {
  const Rank rank = rank_of(key_of(value, heap->descending), index);
  int at = size;
  for (; at > 0 && precedes(heap_rank(heap, (at - 1) / 2), rank); at = (at - 1) / 2) {
    heap_move(heap, at, (at - 1) / 2);
  }
  heap_put(heap, at, value, index);
}

void heap_replace_worst(const Heap* heap, int size, T value, int index) {
  const Rank rank = rank_of(key_of(value, heap->descending), index);
  int at = 0;
  for (int child = 1; child < size; at = child, child = 2 * at + 1) {
    if (child + 1 < size) child += precedes(heap_rank(heap, child), heap_rank(heap, child + 1));
    if (precedes(heap_rank(heap, child), rank)) break;
    heap_move(heap, at, child);
  }
  heap_put(heap, at, value, index);
}

void heap_sort(const Heap* heap, int size) {
  for (int last = size - 1; last > 0; last--) {
    const T value = heap->values[last];
    const int index = heap->indices[last];
    heap_move(heap, last, 0);
    heap_replace_worst(heap, last, value, index);
  }
}

GROUP(ITEMS) select_by_heap(SELECT_PARAMETERS) {
  FOR_EACH(row, rows) {
    const Candidates from = CANDIDATES_OF(row);
    const Heap heap = {top + row * k, indices + row * k, descending};
    Rank limit = LAST_RANK;
    if (shift) limit = limit_of_blocks(&from, block_bests[row * k + k - 1]);
    int size = 0;
    for (uint candidate = 0; candidate < from.count; candidate++) {
      const uint index = index_of(&from, candidate);
      if (index >= from.length) continue;
      const T value = from.values[index];
      if (precedes(limit, rank_of(key_of(value, descending), index))) continue;
      if (size < k) {
        heap_push(&heap, size++, value, index);
      } else {
        heap_replace_worst(&heap, k, value, index);
      }
      if (size == k) limit = heap_rank(&heap, 0);
    }
    heap_sort(&heap, k);
  }
}
