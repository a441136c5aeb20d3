// The ranking and the candidates of a row, for topk_group.h.
#pragma once
#include "key.h"

// An element's place in the order. No two elements of a row share one.
typedef struct {
  Key key;
  uint index;
} Rank;

Rank rank_of(Key key, uint index) {
  const Rank rank = {key, index};
  return rank;
}

#define LAST_RANK rank_of(LAST_KEY, UINT_MAX)

bool precedes(Rank a, Rank b) { return (a.key < b.key) | ((a.key == b.key) & (a.index < b.index)); }

// A selection writes k values and indices for each row. If shift is zero its candidates are the
// whole row. If not, they are k blocks of 1 << shift elements, which an earlier selection has
// ranked.
#define SELECT_PARAMETERS                                                                      \
  long rows, global T *top, global int *indices, global const T *in, long offset, long length, \
      int k, int descending, int shift, global const T *block_bests, global const int *blocks

typedef struct {
  global const T* values;
  global const int* blocks;
  uint length, count;
  int shift, descending;
} Candidates;

#define CANDIDATES_OF(row)                                                                         \
  {                                                                                                \
    in + offset + (row)*length, shift ? blocks + (row)*k : 0, length, shift ? k << shift : length, \
        shift, descending                                                                          \
  }

// The index in the row of a candidate. In a short last block it may be past the end.
uint index_of(const Candidates* from, uint candidate) {
  if (from->shift == 0) return candidate;
  const uint block = from->blocks[candidate >> from->shift];
  return (block << from->shift) + (candidate & ((1u << from->shift) - 1));
}

// A rank that k candidates reach, because the best of each chosen block does.
Rank limit_of_blocks(const Candidates* from, T best_of_last_block) {
  return rank_of(key_of(best_of_last_block, from->descending), index_of(from, from->count - 1));
}
