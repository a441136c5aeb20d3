// How halves pass through local memory on their way to and from NVIDIA's tensor cores.
//
// A tile is KEYS rows of DEPTH elements, in panels of at most 64 columns. The chunks of each row
// are permuted, so that those of eight rows share no bank. That is also the order that wgmma wants.
#pragma once
#include "attention.h"
#define ELEMENT half
#include "tensor_ptx.h"

#define STRIP_ROWS 16  // the queries of a warp
#define GROUP_ITEMS (ROWS / STRIP_ROWS * WARP)
#define ROW_CHUNKS (DEPTH / PER_CHUNK)
#define PANEL_CHUNKS (DEPTH == 32 ? 4 : 8)
#define PANEL_PITCH (PANEL_CHUNKS * CHUNK)
#define PANEL_BYTES (KEYS * PANEL_PITCH)
#define TILE_BYTES (KEYS * DEPTH * SIZE)

INLINE uint own_lane(void) { return get_local_id(0) % WARP; }

// A row past the tile's end lies in the next tile.
INLINE uint chunk_in(uint tile, uint row, uint chunk) {
  const uint permuted = chunk % PANEL_CHUNKS ^ row % 8 / (8 / PANEL_CHUNKS);
  return tile + row / KEYS * TILE_BYTES + chunk / PANEL_CHUNKS * PANEL_BYTES +
         row % KEYS * PANEL_PITCH + permuted * CHUNK;
}

// A work-item's share in copying the tiles of a matrix: one chunk of every PASS_ROWS rows.
#define PASS_ROWS (GROUP_ITEMS / ROW_CHUNKS)
typedef struct {
  global const half* next;
  int rows_left;  // from there on
} Copier;

INLINE uint own_row(void) { return get_local_id(0) / ROW_CHUNKS; }
INLINE uint own_chunk(void) { return get_local_id(0) % ROW_CHUNKS; }

INLINE Copier start_copier(const Matrix* m) {
  const int column = own_chunk() * PER_CHUNK;
  const Copier c = {m->data + own_row() * m->down + column * m->across,
                    column < m->columns ? m->rows - (int)own_row() : 0};
  return c;
}

// Copies a chunk from any address, element by element.
INLINE void gather_chunk(uint to, global const half* from, const Matrix* m, bool present) {
  global const ushort* bits = (global const ushort*)from;
  const int count = present ? m->columns - (int)own_chunk() * PER_CHUNK : 0;
#pragma unroll 1
  for (int i = 0; i < PER_CHUNK; i += 2, bits += 2 * m->across) {
    const ushort first = i < count ? bits[0] : 0, second = i + 1 < count ? bits[m->across] : 0;
    store_word(to + i * SIZE, upsample(second, first));
  }
}

// Starts to copy the next tile. What does not exist becomes zeros.
INLINE void copy_tile(uint tile, Copier* c, const Matrix* m, bool in_chunks) {
  const uint first = chunk_in(tile, own_row(), own_chunk());
  EACH_BELOW(pass, KEYS / PASS_ROWS) {
    const uint to = first + pass * PASS_ROWS * PANEL_PITCH;
    const bool present = pass * PASS_ROWS < c->rows_left;
    if (in_chunks) {
      copy_chunk_or_zeros(to, c->next, present);
    } else {
      gather_chunk(to, c->next, m, present);
    }
    c->next += PASS_ROWS * m->down;
  }
  c->rows_left -= KEYS;
}

// Writes a warp's strip of the result from top on. It goes through its own rows of two tiles, so
// that neighbouring lanes write neighbouring chunks.
INLINE void write_strip(const Task* task, uint tiles, int top, const float sums[DEPTH / 2],
                        const float reciprocals[2], bool in_chunks) {
  const uint lane = own_lane();
  EACH_BELOW(chunk, ROW_CHUNKS) EACH_BELOW(lower, 2) {
    const float* pair = sums + 4 * chunk + 2 * lower;
    store_word(chunk_in(tiles, top + 8 * lower + lane / 4, chunk) + lane % 4 * 2 * SIZE,
               two_halves(pair[0] * reciprocals[lower], pair[1] * reciprocals[lower]));
  }
  warp_barrier();
  const int column = lane % ROW_CHUNKS * PER_CHUNK;
  EACH_BELOW(pass, STRIP_ROWS * ROW_CHUNKS / WARP) {
    const int row = top + pass * (WARP / ROW_CHUNKS) + lane / ROW_CHUNKS;
    const uint from = chunk_in(tiles, row, lane % ROW_CHUNKS);
    global half* const to = task->out + row * task->out_pitch + column;
    if (row >= task->q.rows || column >= task->v.columns) continue;
    if (in_chunks) {
      *(global float4*)to = load_four_sums(from);
      continue;
    }
#pragma unroll 1
    for (int i = 0; i < min(task->v.columns - column, PER_CHUNK); i++) {
      ((global ushort*)to)[i] = load_word(from + i / 2 * 2 * SIZE) >> i % 2 * 16;
    }
  }
}
