// Selection for a large k, by counting. The counts of the keys' leading digit tell in which range
// the kth best lies, and each further digit narrows that range. The winners are then written in the
// order of their indices, for a stable sort to finish.
//
// A group takes one chunk of a row. If that is the whole row, write_winners does all the steps.
#pragma once
#include "key.h"

#define DIGITS (1 << DIGIT_BITS)
#define PLACES ((WIDTH(T) + DIGIT_BITS - 1) / DIGIT_BITS)
#define PER_ITEM (TILE / ITEMS)
#define ITEM ((uint)get_local_id(0))
#define FOR_OWN(i) UNROLLED for (int i = 0; i < PER_ITEM; i++)

// counts is rows × PLACES × DIGITS. tallies has two numbers for each chunk: how many of its keys
// are better than the cut's range, and how many lie in it. Both are null if a row is one chunk.
#define CHUNK_PARAMETERS                                                                      \
  long tasks, global const T *in, long offset, long length, int k, int descending, int chunk, \
      int chunks, global uint *counts, global uint *tallies

typedef struct {
  long row;
  uint start, size;
  global const T* values;  // from the start on
  bool descending;
  global uint* counts;  // of the whole row
} Chunk;

INLINE Chunk own_chunk(global const T* in, long length, bool descending, uint chunk, uint chunks,
                       global uint* counts) {
  const long row = (uint)get_group_id(0) / chunks;
  const uint start = (uint)get_group_id(0) % chunks * chunk,
             size = min((uint)length - start, chunk);
  global uint* of_row = counts ? counts + row * PLACES * DIGITS : 0;
  const Chunk own = {row, start, size, in + row * length + start, descending, of_row};
  return own;
}

#define OWN_CHUNK own_chunk(in + offset, length, descending, chunk, chunks, counts)

// Keys below low win. So do the first wanted of the keys from low to high, of which there are size.
typedef struct {
  Key low, high;
  uint wanted, size;
} Cut;

#define TEAM 16

typedef struct {
  uint counts[DIGITS];
  uint sums[ITEMS], team_sums[ITEMS / TEAM];
  Cut cut;
} Shared;

// The sum of the values of the work-items before this one.
INLINE uint sum_before(local Shared* shared, uint value) {
  shared->sums[ITEM] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (uint item = ITEM - ITEM % TEAM; item < ITEM; item++) sum += shared->sums[item];
  if (ITEM % TEAM == TEAM - 1) shared->team_sums[ITEM / TEAM] = sum + value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint team = 0; team < ITEM / TEAM; team++) sum += shared->team_sums[team];
  return sum;
}

// A work-item's part of the tile at first. The chunk's last element stands in for those past it.
INLINE void load_tile(T* values, const Chunk* from, uint first) {
  FOR_OWN(i) values[i] = from->values[min(first + i * ITEMS + ITEM, from->size - 1)];
}

INLINE int shift_of(int place) { return max(WIDTH(T) - (place + 1) * DIGIT_BITS, 0); }

// Counts one digit of the keys in the cut's range, or takes the counts from known if there are any.
// A cut that wants its whole range is final, and needs no counts.
INLINE void count_digit(local Shared* shared, const Chunk* from, Cut cut, int place,
                        global const uint* known) {
  for (uint digit = ITEM; digit < DIGITS; digit += ITEMS) {
    shared->counts[digit] = known ? known[digit] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint size = known || cut.wanted == cut.size ? 0 : from->size;
  for (uint first = 0; first < size; first += TILE) {
    T values[PER_ITEM];
    load_tile(values, from, first);
    FOR_OWN(i) {
      const Key above = key_of(values[i], from->descending) - cut.low;
      if (above <= cut.high - cut.low && first + i * ITEMS + ITEM < size) {
        atomic_inc(&shared->counts[above >> shift_of(place)]);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Narrows the range to the digit of the last key that is wanted. Without counts it stays as it is.
INLINE Cut narrow(local Shared* shared, Cut cut, int place) {
  enum { OWN_DIGITS = DIGITS / ITEMS };
  if (ITEM == 0) shared->cut = cut;
  uint own = 0;
  for (int i = 0; i < OWN_DIGITS; i++) own += shared->counts[ITEM * OWN_DIGITS + i];
  uint before = sum_before(shared, own);
  if (before < cut.wanted && cut.wanted <= before + own) {
    uint digit = ITEM * OWN_DIGITS;
    while (before + shared->counts[digit] < cut.wanted) before += shared->counts[digit++];
    const Key width = (Key)1 << shift_of(place), low = cut.low + digit * width;
    const Cut narrower = {low, low + width - 1, cut.wanted - before, shared->counts[digit]};
    shared->cut = narrower;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared->cut;
}

// The cut that the first places give.
INLINE Cut find_cut(local Shared* shared, const Chunk* from, uint k, uint length, int places) {
  Cut cut = {0, LAST_KEY, k, length};
#pragma nounroll
  for (int place = 0; place < places; place++) {
    count_digit(shared, from, cut, place, from->counts ? from->counts + place * DIGITS : 0);
    cut = narrow(shared, cut, place);
  }
  return cut;
}

GROUP(ITEMS) clear_counts(long size, global uint* counts) { FOR_EACH(i, size) counts[i] = 0; }

// Adds the chunk's digits at one place to its row's counts.
GROUP(ITEMS) count_digits(CHUNK_PARAMETERS, int place) {
  local Shared shared;
  const Chunk from = OWN_CHUNK;
  count_digit(&shared, &from, find_cut(&shared, &from, k, length, place), place, 0);
  for (uint digit = ITEM; digit < DIGITS; digit += ITEMS) {
    const uint count = shared.counts[digit];
    if (count > 0) atomic_add(&from.counts[place * DIGITS + digit], count);
  }
}

GROUP(ITEMS) tally_winners(CHUNK_PARAMETERS) {
  local Shared shared;
  local uint totals[2];
  if (ITEM < 2) totals[ITEM] = 0;
  const Chunk from = OWN_CHUNK;
  const Cut cut = find_cut(&shared, &from, k, length, PLACES);
  uint better = 0, reaching = 0;
  for (uint first = 0; first < from.size; first += TILE) {
    T values[PER_ITEM];
    load_tile(values, &from, first);
    FOR_OWN(i) {
      const Key key = key_of(values[i], descending);
      const bool inside = first + i * ITEMS + ITEM < from.size;
      better += inside & (key < cut.low);
      reaching += inside & (key <= cut.high);
    }
  }
  if (better > 0) atomic_add(&totals[0], better);
  if (reaching > better) atomic_add(&totals[1], reaching - better);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ITEM < 2) tallies[2 * get_group_id(0) + ITEM] = totals[ITEM];
}

// The marks of a tile are two sets of WORDS words, with a bit for each element: first for those
// that are better than the cut's range, and then for those in it. A work-item takes one word.
#define WORDS (TILE / 32)

typedef struct {
  uint bits[ITEMS];
  uint before[ITEMS + 1];  // how many bits the earlier words have
} Marks;

// How many elements of a set come before a slot of the tile.
INLINE uint marked_before(local const Marks* marks, int set, uint slot) {
  const uint word = set * WORDS + slot / 32;
  const uint in_word = popcount(marks->bits[word] & ((1u << slot % 32) - 1));
  return marks->before[word] - marks->before[set * WORDS] + in_word;
}

GROUP(ITEMS) write_winners(CHUNK_PARAMETERS, global T* top, global int* indices) {
  local Shared shared;
  local Marks marks;
  local uint totals[2];
  if (ITEM < 2) totals[ITEM] = 0;
  const Chunk from = OWN_CHUNK;
  const Cut cut = find_cut(&shared, &from, k, length, PLACES);
  for (long i = 2 * from.row * chunks + ITEM; i < 2 * (long)get_group_id(0); i += ITEMS) {
    if (tallies[i] > 0) atomic_add(&totals[i % 2], tallies[i]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint better = totals[0], tied = totals[1];
  top += from.row * k;
  indices += from.row * k;

  for (uint first = 0; first < from.size; first += TILE) {
    T values[PER_ITEM];
    load_tile(values, &from, first);
    marks.bits[ITEM] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint marked = 0;  // a bit for each of the values
    FOR_OWN(i) {
      const uint slot = i * ITEMS + ITEM;
      const Key key = key_of(values[i], descending);
      const bool wanted = key < cut.low || (key <= cut.high && tied < cut.wanted);
      if (!wanted || first + slot >= from.size) continue;
      atomic_or(&marks.bits[(key >= cut.low) * WORDS + slot / 32], 1u << slot % 32);
      marked |= 1u << i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint own = popcount(marks.bits[ITEM]), before = sum_before(&shared, own);
    marks.before[ITEM + 1] = before + own;
    if (ITEM == 0) marks.before[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint slot = ITEM; marked != 0; slot += ITEMS, marked >>= 1) {
      if (marked % 2 == 0) continue;
      const T value = from.values[first + slot];
      const uint ties = tied + marked_before(&marks, 1, slot);
      if (ties >= cut.wanted && key_of(value, descending) >= cut.low) continue;
      const uint place = better + marked_before(&marks, 0, slot) + min(ties, cut.wanted);
      top[place] = value;
      indices[place] = from.start + first + slot;
    }
    better += marks.before[WORDS];
    tied += marks.before[ITEMS] - marks.before[WORDS];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
