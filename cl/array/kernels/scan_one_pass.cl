// A scan that reads and writes each element once, by decoupled look-back (Merrill and Garland).
//
// A group scans one tile in registers and publishes the tile's total. It then adds up the totals
// of the tiles before it, back to one that has published its whole prefix, and publishes its own.
// Groups take tiles in the order in which they start, so those that one waits for are running.
#include "op.h"
#include "ptx.h"

#define THREADS 128
#define TILE_BYTES 32768
#define T4 VECTOR(T, 4)
#define WORDS (WIDTH(T) / 32)
#define TILE (TILE_BYTES / (4 * WORDS))
#define VECTORS (TILE / 4 / THREADS)  // for each thread, a warp's width apart
#define WARPS (THREADS / WARP)

typedef union {
  T value;
  uint words[WORDS];
} Split;

T from_below(T value, int distance) {
  Split split = {value};
  for (int i = 0; i < WORDS; i++) split.words[i] = warp_up(split.words[i], distance);
  return split.value;
}

T from_last_lane(T value) {
  Split split = {value};
  for (int i = 0; i < WORDS; i++) split.words[i] = warp_from(split.words[i], WARP - 1);
  return split.value;
}

T scan_warp(T value, int lane) {
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    const T below = from_below(value, distance);
    if (lane >= distance) value = combine(below, value);
  }
  return value;
}

// A tile's state has its stage beside each 32 bits of the value, so a torn read shows.
enum { PENDING, TOTAL, PREFIX };

void publish(global ulong* state, uint stage, T value) {
  const Split split = {value};
  for (int i = 0; i < WORDS; i++) store_shared_word(state + i, upsample(stage, split.words[i]));
}

uint peek(global const ulong* state, T* value) {
  const ulong first = load_shared_word(state);
  const ulong last = WORDS == 1 ? first : load_shared_word(state + 1);
  Split split;
  split.words[0] = first;
  split.words[WORDS - 1] = last;
  *value = split.value;
  return first >> 32 == last >> 32 ? first >> 32 : PENDING;
}

// All that comes before a tile of a row. Each lane of one warp watches one earlier tile.
T look_back(global const ulong* row_states, long tile, int lane) {
  T prefix = identity();
  for (long watched = tile - WARP + lane;; watched -= WARP) {
    T value = identity();
    uint stage, done;
    do {
      stage = watched >= 0 ? peek(row_states + watched * WORDS, &value) : PREFIX;
      done = warp_ballot(stage == PREFIX);
      // Lanes below the highest that has a whole prefix do not matter.
    } while (clz(warp_ballot(stage == PENDING)) < clz(done));
    if (lane < WARP - 1 - (int)clz(done)) value = identity();
    prefix = combine(from_last_lane(scan_warp(value, lane)), prefix);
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
    const T prefix = look_back(row_states, tile, lane);
    if (lane == 0) {
      publish(row_states + tile * WORDS, PREFIX, combine(prefix, tile_total));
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
