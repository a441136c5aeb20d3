// The matrix product on NVIDIA's tensor cores, with mma.sync.
//
// A group makes one tile of the result, and each of its warps keeps a patch of that in registers.
// The group walks along k by slabs of both operands, which asynchronous copies bring into a ring of
// stages in local memory. A slab is two fragments deep: while a warp multiplies one layer of
// fragments it loads the next, so the one barrier for each slab falls between its two layers.
//
// The host defines the sizes of a tile and of a patch. A_ALONG and B_ALONG say whether an operand's
// lines are contiguous. They start on chunks, and have zeros from their ends to the end of a chunk.
#define THREADS (ROWS / PATCH_ROWS * (COLUMNS / PATCH_COLUMNS) * WARP)
#define STRIP_COLUMNS PATCH_COLUMNS
#define TURNED 0
#include "tensor_operand.h"
#include "tensor_strip.h"

#define A ((Layout){.deep = A_ALONG, .left = true})
#define B ((Layout){.deep = B_ALONG, .left = false})
#define STAGE_BYTES SLAB_BYTES(ROWS + COLUMNS)  // a's slab, and then b's
#define STAGES ((48 << 10) / STAGE_BYTES)       // That is all the local memory that OpenCL offers.
#define A_FRAGMENTS (PATCH_ROWS / FRAGMENT)
#define B_FRAGMENTS (PATCH_COLUMNS / FRAGMENT)

typedef struct {
  uint4 a[A_FRAGMENTS], b[B_FRAGMENTS];
} Layer;

typedef struct {
  T4 sums[A_FRAGMENTS][2 * B_FRAGMENTS];
} Patch;

INLINE void fill_stage(uint stage, Copier* a, Copier* b) {
  copy_slab(A, a, stage);
  copy_slab(B, b, stage + SLAB_BYTES(ROWS));
  close_batch();
}

INLINE void load_layer(Layer* layer, uint stage, uint2 offsets, int depth) {
  EACH_BELOW(i, A_FRAGMENTS) layer->a[i] = load_fragment(A, stage, offsets.x, i * FRAGMENT, depth);
  stage += SLAB_BYTES(ROWS);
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

// Registers cannot be indexed, so there is code for each row of fragments only up to the strip.
INLINE void write_patch(const Patch* patch, uint strip, const Result* out, int2 corner) {
#pragma unroll 1
  for (int row = 0; row < PATCH_ROWS; row += FRAGMENT) {
    EACH_BELOW(i, A_FRAGMENTS) if (row == i * FRAGMENT) {
      T sums[PATCH_COLUMNS / 2];
      EACH_BELOW(j, 2 * B_FRAGMENTS) vstore4(patch->sums[i][j], j, sums);
      fill_strip(strip, sums);
    }
    write_strip(strip, out, corner.x + row, corner.y);
  }
}

GROUP(THREADS) multiply_tiles(PACKED_PARAMETERS) {
  UNPACK_PARAMETERS;
  local T4 ring[STAGES * STAGE_BYTES / sizeof(T4)] __attribute__((aligned(BANK_BYTES)));
  const uint warp = get_local_id(0) / WARP, lane = get_local_id(0) % WARP;
  const int2 corner =
      (int2)(warp % (ROWS / PATCH_ROWS) * PATCH_ROWS, warp / (ROWS / PATCH_ROWS) * PATCH_COLUMNS);
  const TileTask tile = TILE_AT(get_group_id(0));
  Patch patch;
  multiply_slabs(&patch, local_address(ring), start_copier(A, &tile.a, tile.depth),
                 start_copier(B, &tile.b, tile.depth),
                 (uint2)(lane_offset(A, corner.x, lane), lane_offset(B, corner.y, lane)),
                 tile.depth);
  barrier(CLK_LOCAL_MEM_FENCE);  // The ring now serves for the strips.

  // Finding the result's place only now leaves its registers to the loop above.
  const TileTask finished = TILE_AT(get_group_id(0));
  write_patch(&patch, local_address(ring) + warp * STRIP_BYTES, &finished.out, corner);
}
