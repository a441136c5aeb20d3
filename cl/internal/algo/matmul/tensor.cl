// The matrix product on NVIDIA's tensor cores, for elements of type U and sums of type T.
//
// A group makes one tile of the result, and each of its warps keeps a patch of that in registers.
// The group walks along k by slabs of both operands, which asynchronous copies bring into a ring of
// stages in local memory. A slab is two fragments deep: while a warp multiplies one layer of
// fragments it loads the next, so the one barrier for each slab falls between its two layers.
//
// The host defines TILE, the side of a tile, and TRANSPOSE_A and TRANSPOSE_B.
#define PATCH_ROWS 64
#define PATCH_COLUMNS (WIDTH(T) == 64 ? 32 : 64)  // 128 registers of sums for each lane
#define THREADS (TILE / PATCH_ROWS * (TILE / PATCH_COLUMNS) * WARP)
#define STAGES 3  // 48 KiB, which is all that OpenCL offers
#define BAND 8    // rows of tiles
#include "tensor_operand.h"

#define A ((Layout){.deep = !TRANSPOSE_A, .left = true})
#define B ((Layout){.deep = TRANSPOSE_B, .left = false})
#define STAGE_BYTES (2 * SLAB_BYTES)  // a's slab, and then b's
#define A_FRAGMENTS (PATCH_ROWS / FRAGMENT)
#define B_FRAGMENTS (PATCH_COLUMNS / FRAGMENT)
#define STRIP_PITCH (PATCH_COLUMNS + 8)  // keeps the rows of a strip on different banks
#define T2 VECTOR(T, 2)

typedef struct {
  uint4 a[A_FRAGMENTS], b[B_FRAGMENTS];
} Layer;

typedef struct {
  T4 sums[A_FRAGMENTS][2 * B_FRAGMENTS];
} Patch;

// The row and column where a tile starts. Tiles are numbered down the columns of a band, so that
// the groups that run together find each other's slabs in the L2 cache.
INLINE int2 tile_corner(uint tile, uint down, uint across) {
  const uint top = tile / across / BAND * BAND, height = min(down - top, (uint)BAND);
  tile -= top * across;
  return (int2)((top + tile % height) * TILE, tile / height * TILE);
}

INLINE void fill_stage(uint stage, Copier* a, Copier* b) {
  copy_slab(A, a, stage);
  copy_slab(B, b, stage + SLAB_BYTES);
  close_batch();
}

INLINE void load_layer(Layer* layer, uint stage, uint2 offsets, int depth) {
  EACH_BELOW(i, A_FRAGMENTS) layer->a[i] = load_fragment(A, stage, offsets.x, i * FRAGMENT, depth);
  stage += SLAB_BYTES;
  EACH_BELOW(j, B_FRAGMENTS) layer->b[j] = load_fragment(B, stage, offsets.y, j * FRAGMENT, depth);
}

INLINE void multiply_layer(Patch* patch, Layer* layer) {
  EACH_BELOW(i, A_FRAGMENTS) layer->a[i] = rounded(layer->a[i]);
  EACH_BELOW(j, B_FRAGMENTS) layer->b[j] = rounded(layer->b[j]);
  EACH_BELOW(j, 2 * B_FRAGMENTS) EACH_BELOW(i, A_FRAGMENTS) {
    const uint4 b = layer->b[j / 2];
    patch->sums[i][j] = warp_multiply_add(layer->a[i], j % 2 ? b.hi : b.lo, patch->sums[i][j]);
  }
}

// Sums the whole depth k. offsets are this lane's in the slabs of a and b.
INLINE void multiply_slabs(Patch* patch, uint ring, Copier a, Copier b, uint2 offsets, int k) {
  EACH_BELOW(i, A_FRAGMENTS) EACH_BELOW(j, 2 * B_FRAGMENTS) patch->sums[i][j] = 0;
  EACH_BELOW(i, STAGES) fill_stage(ring + i * STAGE_BYTES, &a, &b);
  AWAIT_BATCHES(STAGES - 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  Layer first, second;
  load_layer(&first, ring, offsets, 0);
#pragma unroll 1
  for (uint stage = ring; k > 0; k -= SLAB_DEPTH) {
    const uint next = stage == ring + (STAGES - 1) * STAGE_BYTES ? ring : stage + STAGE_BYTES;
    load_layer(&second, stage, offsets, FRAGMENT_DEPTH);
    multiply_layer(patch, &first);
    AWAIT_BATCHES(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);  // The next stage is full, and no warp will read this one again.
    load_layer(&first, next, offsets, 0);
    fill_stage(stage, &a, &b);
    multiply_layer(patch, &second);
    stage = next;
  }
  AWAIT_BATCHES(0);
}

// Updates the first count of the four elements from out[i] on.
INLINE void update(global U* out, long i, int count, T4 sums, T alpha, T beta) {
  sums *= alpha;
  if (count >= 4 && i % 4 == 0) {
    if (beta != 0) sums += beta * load4(out, i);
    store4(out, i, sums);
    return;
  }
#pragma unroll 1
  for (const long end = i + min(count, 4); i < end; i++, sums = sums.yzwx) {
    store(out, i, beta != 0 ? sums.x + beta * load(out, i) : sums.x);
  }
}

// Writes as much of a patch as lies within rows and columns, from out[first] on. A strip of it at a
// time passes through local memory, so that adjacent lanes write adjacent vectors.
INLINE void store_patch(const Patch* patch, local T* strip, global U* out, long first, long pitch,
                        int rows, int columns, T alpha, T beta) {
  const uint lane = get_local_id(0) % WARP, vectors = PATCH_COLUMNS / 4;
  const int column = lane % vectors * 4;
  EACH_BELOW(i, A_FRAGMENTS) {
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_BELOW(j, 2 * B_FRAGMENTS) {
      local T* pair = strip + lane / 4 * STRIP_PITCH + 8 * j + lane % 4 * 2;
      *(local T2*)pair = patch->sums[i][j].lo;
      *(local T2*)(pair + 8 * STRIP_PITCH) = patch->sums[i][j].hi;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int row = lane / vectors; row < min(FRAGMENT, rows - i * FRAGMENT);
         row += WARP / vectors) {
      update(out, first + (i * FRAGMENT + row) * pitch + column, columns - column,
             *(local T4*)(strip + row * STRIP_PITCH + column), alpha, beta);
    }
  }
}

// An operand's lines start on chunks, and have zeros from their ends to the end of a chunk. Its
// step is the elements from one matrix of the batch to the next.
GROUP(THREADS)
multiply_tiles(long tiles, int m, int n, int k, T alpha, T beta, global U* out, long out_offset,
               long out_pitch, long out_step, global const U* a, long a_offset, long a_pitch,
               long a_step, global const U* b, long b_offset, long b_pitch, long b_step,
               global const long* starts) {
  local T4 ring[STAGES * STAGE_BYTES / sizeof(T4)] __attribute__((aligned(BANK_BYTES)));
  const uint group = get_group_id(0), warp = get_local_id(0) / WARP, lane = get_local_id(0) % WARP;
  if (group >= tiles) return;
  const uint down = (m - 1) / TILE + 1, across = (n - 1) / TILE + 1;
  const long matrix = group / (down * across);
  const int2 tile = tile_corner(group % (down * across), down, across);
  const int2 within =
      (int2)(warp % (TILE / PATCH_ROWS) * PATCH_ROWS, warp / (TILE / PATCH_ROWS) * PATCH_COLUMNS);

  Patch patch;
  multiply_slabs(
      &patch, local_address(ring),
      start_copier(A, a + a_offset + start_of(matrix, a_step, starts, OF_A), a_pitch, tile.x, m, k),
      start_copier(B, b + b_offset + start_of(matrix, b_step, starts, OF_B), b_pitch, tile.y, n, k),
      (uint2)(lane_offset(A, within.x, lane), lane_offset(B, within.y, lane)), k);

  const int row = tile.x + within.x, column = tile.y + within.y;
  const long first =
      out_offset + start_of(matrix, out_step, starts, OF_OUT) + row * out_pitch + column;
  store_patch(&patch, (local T*)ring + warp * FRAGMENT * STRIP_PITCH, out, first, out_pitch,
              m - row, n - column, alpha, beta);
}
