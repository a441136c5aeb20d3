// A scan that reads and writes each element once, by decoupled look-back (Merrill and Garland).
//
// A group scans one tile in registers and publishes the tile's total. It then adds up the totals
// of the tiles before it, back to one that has published its whole prefix, and publishes its own.
// Groups take tiles in the order in which they start, so those that one waits for are running.
#include "op.h"
#include "ptx.h"

#define THREADS 128
#define T4 VECTOR(T, 4)
#define WORDS (WIDTH(T) / 32)
#define TILE (TILE_BYTES / (4 * WORDS))
#define VECTORS (TILE / 4 / THREADS)  // for each thread, a warp's width apart
#define WARPS (THREADS / WARP)

// What passes from tile to tile. That chain is as long as the row, so a sum of floats is carried in
// doubles.
#if COMPENSATED && WIDTH(T) == 32
#define CARRIED_WIDE 1
typedef double Carry;
Carry combine_carries(Carry a, Carry b) { return a + b; }
#else
#define CARRIED_WIDE 0
typedef T Carry;
Carry combine_carries(Carry a, Carry b) { return combine(a, b); }
#endif

// Defines the exchanges within a warp for one type.
#define WARP_FUNCTIONS(Type, join, from_below, from_last_lane, scan_warp) \
  Type from_below(Type value, int distance) {                             \
    WORDS_OF(Type) split = {value};                                       \
    for (int i = 0; i < sizeof(Type) / 4; i++) {                          \
      split.words[i] = warp_up(split.words[i], distance);                 \
    }                                                                     \
    return split.value;                                                   \
  }                                                                       \
  Type from_last_lane(Type value) {                                       \
    WORDS_OF(Type) split = {value};                                       \
    for (int i = 0; i < sizeof(Type) / 4; i++) {                          \
      split.words[i] = warp_from(split.words[i], WARP - 1);               \
    }                                                                     \
    return split.value;                                                   \
  }                                                                       \
  Type scan_warp(Type value, int lane) {                                  \
    UNROLLED for (int distance = 1; distance < WARP; distance *= 2) {     \
      const Type below = from_below(value, distance);                     \
      if (lane >= distance) value = join(below, value);                   \
    }                                                                     \
    return value;                                                         \
  }
#define WORDS_OF(Type)            \
  union {                         \
    Type value;                   \
    uint words[sizeof(Type) / 4]; \
  }
WARP_FUNCTIONS(T, combine, from_below, from_last_lane, scan_warp)
WARP_FUNCTIONS(Carry, combine_carries, carry_from_below, carry_from_last_lane, scan_carries)

enum { PENDING, TOTAL, PREFIX };

#if CARRIED_WIDE
// A tile's state is one word, with its stage in the two lowest bits, which a float cannot miss.
#define STAGE_MASK 3UL

void publish(global ulong* state, uint stage, Carry value) {
  store_shared_word(state, (as_ulong(value) & ~STAGE_MASK) | stage);
}

uint peek(global const ulong* state, Carry* value) {
  const ulong word = load_shared_word(state);
  *value = as_double(word & ~STAGE_MASK);
  return word & STAGE_MASK;
}
#else
// A tile's state has its stage beside each 32 bits of the value, so a torn read shows.
void publish(global ulong* state, uint stage, Carry value) {
  const WORDS_OF(Carry) split = {value};
  for (int i = 0; i < WORDS; i++) store_shared_word(state + i, upsample(stage, split.words[i]));
}

uint peek(global const ulong* state, Carry* value) {
  const ulong first = load_shared_word(state);
  const ulong last = WORDS == 1 ? first : load_shared_word(state + 1);
  WORDS_OF(Carry) split;
  split.words[0] = first;
  split.words[WORDS - 1] = last;
  *value = split.value;
  return first >> 32 == last >> 32 ? first >> 32 : PENDING;
}
#endif

// All that comes before a tile of a row. Each lane of one warp watches one earlier tile.
Carry look_back(global const ulong* row_states, long tile, int lane) {
  Carry prefix = identity();
  for (long watched = tile - WARP + lane;; watched -= WARP) {
    Carry value = identity();
    uint stage, done;
    do {
      stage = watched >= 0 ? peek(row_states + watched * WORDS, &value) : PREFIX;
      done = warp_ballot(stage == PREFIX);
      // Lanes below the highest that has a whole prefix do not matter.
    } while (clz(warp_ballot(stage == PENDING)) < clz(done));
    if (lane < WARP - 1 - (int)clz(done)) value = identity();
    prefix = combine_carries(carry_from_last_lane(scan_carries(value, lane)), prefix);
    if (done != 0) return prefix;
  }
}

T4 load_tail(global const T* in, int i, int count) {
  return (T4)(i < count ? in[i] : identity(), i + 1 < count ? in[i + 1] : identity(),
              i + 2 < count ? in[i + 2] : identity(), i + 3 < count ? in[i + 3] : identity());
}

void store_tail(global T* out, int i, int count, T4 v) {
  if (i < count) out[i] = v.x;
  if (i + 1 < count) out[i + 1] = v.y;
  if (i + 2 < count) out[i + 2] = v.z;
  if (i + 3 < count) out[i + 3] = v.w;
}

// states starts as zeros: the next ticket, and then each tile's state.
GROUP(THREADS)
scan_tiles(long tasks, global T* restrict out, global const T* restrict in, long offset,
           global ulong* states, long length, uint tiles, int exclusive) {
  local uint ticket;
  local T warp_totals[WARPS], tile_prefix;
  const int thread = get_local_id(0), lane = thread % WARP, warp = thread / WARP;
  if (thread == 0) ticket = atomic_inc((global uint*)states);
  barrier(CLK_LOCAL_MEM_FENCE);
  const long row = ticket / tiles, tile = ticket % tiles, first = row * length + tile * TILE;
  const int count = min((long)TILE, length - tile * TILE), own = 4 * (warp * VECTORS * WARP + lane);
  const bool whole = count == TILE && first % 4 == 0;
  in += offset + first;
  out += first;

  T4 v[VECTORS];
  if (whole) {
#pragma unroll
    for (int i = 0; i < VECTORS; i++) v[i] = *(global const T4*)(in + own + 4 * WARP * i);
  } else {
#pragma unroll
    for (int i = 0; i < VECTORS; i++) v[i] = load_tail(in, own + 4 * WARP * i, count);
  }

  // Each vector becomes its scan within the warp's part of the tile.
  T total = identity();
#pragma unroll
  for (int i = 0; i < VECTORS; i++) {
    const T a = v[i].x, b = combine(a, v[i].y), c = combine(b, v[i].z), d = combine(c, v[i].w);
    const T through = combine(total, scan_warp(d, lane)), below = from_below(through, 1);
    const T before = lane > 0 ? below : total;
    const T x = combine(before, a), y = combine(before, b), z = combine(before, c);
    v[i] = exclusive ? (T4)(before, x, y, z) : (T4)(x, y, z, through);
    total = from_last_lane(through);
  }
  if (lane == 0) warp_totals[warp] = total;
  barrier(CLK_LOCAL_MEM_FENCE);

  const T through_warps = scan_warp(lane < WARPS ? warp_totals[lane] : identity(), lane);
  const T tile_total = from_last_lane(through_warps);
  if (warp == 0) {
    global ulong* row_states = states + 1 + row * tiles * WORDS;
    if (lane == 0) publish(row_states + tile * WORDS, TOTAL, tile_total);
    const Carry prefix = look_back(row_states, tile, lane);
    if (lane == 0) {
      publish(row_states + tile * WORDS, PREFIX, combine_carries(prefix, tile_total));
      tile_prefix = prefix;
    }
  }
  const T before_warp = from_last_lane(from_below(through_warps, WARP - max(warp, 1)));
  barrier(CLK_LOCAL_MEM_FENCE);

  const T start = warp > 0 ? combine(tile_prefix, before_warp) : tile_prefix;
#pragma unroll
  for (int i = 0; i < VECTORS; i++) {
    const T4 result = (T4)(combine(start, v[i].x), combine(start, v[i].y), combine(start, v[i].z),
                           combine(start, v[i].w));
    if (whole) {
      *(global T4*)(out + own + 4 * WARP * i) = result;
    } else {
      store_tail(out, own + 4 * WARP * i, count, result);
    }
  }
}
