// One tile of a radix pass. A group sorts TILE keys by one digit in local memory, so that it can
// write the keys of each digit as one run. It has a work-item for each digit, in teams of 32, which
// are warps on NVIDIA. A team takes consecutive keys, one for each lane at a time, and ranks each
// among those with the same digit. Sums over the teams and the digits turn ranks into slots.
#pragma once
#include "sort_group.h"
#if NVIDIA
#include "sort_ptx.h"
#endif

#define TEAM 32
#define TEAMS (RADIX / TEAM)

#define OWN_LANE (ITEM % TEAM)
#define OWN_TEAM (ITEM / TEAM)

typedef struct {
  union {
    uint lanes[2][TEAMS][RADIX];  // a bit for each lane whose key has the digit
    T keys[TILE];
    Value values[TILE];
  } stage;
  ushort counts[TEAMS][RADIX];  // of keys, and then the slot of the first of them
  union {
    uint sum[RADIX];
    long shift[RADIX];  // from a slot to its column in the output
  } by_digit;
  uint team_sums[TEAMS];
} Shared;

// Whether a key's digit waits above its rank, in one register. Otherwise it is worked out again,
// which measured a little faster for integers on NVIDIA.
#define PACKS_DIGITS (IS_FLOAT(T) || NVIDIA == 0)
#define RANK_BITS 16

// What one work-item holds of a tile.
typedef struct {
  long start;
  uint size;  // past which the tile is padded with keys that come last
  T keys[PER_ITEM];
  uint slots[PER_ITEM];    // ranks, until the keys are staged
  uint count, first_slot;  // of the work-item's digit
} Tile;

// The sum of the values of the work-items before this one.
INLINE uint sum_before(local Shared* shared, uint value) {
  uint sum = value;
#if NVIDIA
#pragma unroll
  for (int distance = 1; distance < TEAM; distance *= 2) {
    const uint below = warp_up(sum, distance);
    if (OWN_LANE >= distance) sum += below;
  }
#else
  shared->by_digit.sum[ITEM] = value;
  group_barrier();
  for (uint item = ITEM - OWN_LANE; item < ITEM; item++) sum += shared->by_digit.sum[item];
#endif
  if (OWN_LANE == TEAM - 1) shared->team_sums[OWN_TEAM] = sum;
  group_barrier();
  for (uint team = 0; team < TEAMS; team++) sum += team < OWN_TEAM ? shared->team_sums[team] : 0;
  return sum - value;
}

// Replaces each of RADIX counts with the column where the first key with that digit goes.
GROUP(RADIX) counts_to_starts(long tasks, global ulong* counts) {
  local ulong all[RADIX];
  global ulong* own = counts + get_group_id(0) * RADIX + ITEM;
  all[ITEM] = *own;
  group_barrier();
  ulong column = 0;
  UNROLLED_BY_4 for (uint digit = 0; digit < ITEM; digit++) column += all[digit];
  *own = column;
}

// Where in the tile a work-item's key i comes from.
INLINE uint source_of(int i) { return (OWN_TEAM * PER_ITEM + i) * TEAM + OWN_LANE; }

// How many keys with this digit the team has seen before a work-item's key i. Its peers are the
// lanes whose key i has the same digit.
#if NVIDIA
INLINE uint rank_in_team(local Shared* shared, uint digit, int i) {
  local ushort* count = &shared->counts[OWN_TEAM][digit];
  uint peers = ~0u;
#pragma unroll
  for (int bit = 0; bit < RADIX_BITS; bit++) peers &= warp_agree(digit, 1u << bit);
  const uint seen = *count, below = popcount(peers & ((1u << OWN_LANE) - 1));
  warp_barrier();
  if (below == 0) *count = seen + popcount(peers);
  warp_barrier();
  return seen + below;
}
#else
// Two sets of words take turns, so that one can be cleared while the other is filled.
INLINE uint rank_in_team(local Shared* shared, uint digit, int i) {
  local ushort* count = &shared->counts[OWN_TEAM][digit];
  local uint* lanes = &shared->stage.lanes[i % 2][OWN_TEAM][digit];
  atomic_or(lanes, 1u << OWN_LANE);
  group_barrier();
  const uint peers = *lanes;
  const uint seen = *count, below = popcount(peers & ((1u << OWN_LANE) - 1));
  group_barrier();
  if (below == 0) {
    *count = seen + popcount(peers);
    *lanes = 0;
  }
  return seen + below;
}
#endif

// Loads the keys from start up to at most end, ranks them, and counts each digit.
INLINE void rank_tile(local Shared* shared, Tile* tile, const Row* row, long start, long end,
                      int place) {
  tile->start = start;
  tile->size = min(end - start, (long)TILE);
  global const T* keys = row->keys + start;
  const T padding = LAST_VALUE(row->descending);
  FOR_OWN(i) tile->keys[i] = source_of(i) < tile->size ? keys[source_of(i)] : padding;
  for (int team = 0; team < TEAMS; team++) {
    if (NVIDIA == 0) shared->stage.lanes[0][team][ITEM] = shared->stage.lanes[1][team][ITEM] = 0;
    shared->counts[team][ITEM] = 0;
  }
  group_barrier();
  FOR_OWN(i) {
    const uint digit = digit_of(row, tile->keys[i], place);
    tile->slots[i] = rank_in_team(shared, digit, i) + (PACKS_DIGITS ? digit << RANK_BITS : 0);
  }
  group_barrier();
  tile->count = 0;
  for (int team = 0; team < TEAMS; team++) tile->count += shared->counts[team][ITEM];
  if (ITEM == RADIX - 1) tile->count -= TILE - tile->size;
}

// Puts the keys in local memory, in order.
INLINE void stage_tile(local Shared* shared, Tile* tile, const Row* row, int place) {
  uint slot = tile->first_slot = sum_before(shared, tile->count);
  for (int team = 0; team < TEAMS; team++) {
    const uint count = shared->counts[team][ITEM];
    shared->counts[team][ITEM] = slot;
    slot += count;
  }
  group_barrier();
  FOR_OWN(i) {
    const uint word = tile->slots[i], rank = PACKS_DIGITS ? word % (1 << RANK_BITS) : word;
    const uint digit = PACKS_DIGITS ? word >> RANK_BITS : digit_of(row, tile->keys[i], place);
    tile->slots[i] = shared->counts[OWN_TEAM][digit] + rank;
    shared->stage.keys[tile->slots[i]] = tile->keys[i];
  }
}

// Writes the staged keys, and then their values. The run of the work-item's digit starts at column.
INLINE void write_tile(local Shared* shared, const Tile* tile, const Row* row, long column,
                       int place) {
  shared->by_digit.shift[ITEM] = column - tile->first_slot;
  group_barrier();
#if HAS_VALUES
  // These loads are in flight while the keys are written.
  Value values[PER_ITEM];
  FOR_OWN(i) values[i] = source_of(i) < tile->size ? value_at(row, tile->start + source_of(i)) : 0;
#endif
  uchar digits[PER_ITEM];
  FOR_OWN(i) {
    const uint slot = i * RADIX + ITEM;
    const T key = shared->stage.keys[slot];
    digits[i] = digit_of(row, key, place);
    if (slot < tile->size) row->keys_out[shared->by_digit.shift[digits[i]] + slot] = key;
  }
#if HAS_VALUES
  group_barrier();
  FOR_OWN(i) shared->stage.values[tile->slots[i]] = values[i];
  group_barrier();
  FOR_OWN(i) {
    const uint slot = i * RADIX + ITEM;
    if (slot < tile->size)
      row->values_out[shared->by_digit.shift[digits[i]] + slot] = shared->stage.values[slot];
  }
#endif
}
