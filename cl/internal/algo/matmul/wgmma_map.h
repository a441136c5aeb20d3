// How the bulk copy engine loads slabs instead, for a product of two single matrices. It takes a
// map of each, which OpenCL cannot make, so every group makes its own. That delays the start a
// little. But the engine needs only one work-item, is as fast for lines that start on any chunk,
// and can round to TF32.
#pragma once
#include "wgmma_slab.h"

// The numbers of PTX for the elements' types. a is rounded later, in registers.
#define MAPPED_HALF 6
#define MAPPED_FLOAT 7
#define MAPPED_TF32 11
#define SWIZZLE_OF_128_BYTES 3

#define SET_IN_MAP(field, ...) \
  asm volatile(HOPPER "tensormap.replace.tile." field : : "r"(draft), ##__VA_ARGS__ : "memory")
#define WORD ".shared::cta.b1024.b32 [%0], "
#define LONG ".shared::cta.b1024.b64 [%0], "

// Describes a matrix of so many lines. Its first dimension is the contiguous one. A box is what one
// copy takes: a slab of contiguous lines, or else a panel.
INLINE void draft_map(uint draft, const Operand* x, uint lines, uint k, bool along, uint slab_lines,
                      bool rounds) {
  SET_IN_MAP("global_address" LONG "%1;", "l"(x->data));
  SET_IN_MAP("rank" WORD "1;");  // which counts from zero
  SET_IN_MAP("global_dim" WORD "0, %1;", "r"(along ? k : lines));
  SET_IN_MAP("global_dim" WORD "1, %1;", "r"(along ? lines : k));
  SET_IN_MAP("global_stride" LONG "0, %1;", "l"((along ? x->line_stride : x->depth_stride) * SIZE));
  SET_IN_MAP("box_dim" WORD "0, %1;", "n"(ROW_BYTES / SIZE));
  SET_IN_MAP("box_dim" WORD "1, %1;", "r"(along ? slab_lines : SLAB_DEPTH));
  SET_IN_MAP("element_stride" WORD "0, 1;");
  SET_IN_MAP("element_stride" WORD "1, 1;");
  SET_IN_MAP("swizzle_mode" WORD "%1;", "n"(SWIZZLE_OF_128_BYTES));
  SET_IN_MAP("elemtype" WORD "%1;", "n"(SIZE == 2 ? MAPPED_HALF : MAPPED_FLOAT));
  if (SIZE == 4 && rounds) SET_IN_MAP("elemtype" WORD "%1;", "n"(MAPPED_TF32));
}

// One warp drafts the maps of a and b in local memory, and hands them to the engine in global
// memory.
INLINE void make_maps(global uchar* maps, uint drafts, const TileTask* first, uint m, uint n,
                      uint k) {
  const uint lane = get_local_id(0);
  store_two_sums(drafts + lane * 2 * sizeof(T), 0, 0);
  warp_barrier();
  if (lane == 0) {
    draft_map(drafts, &first->a, m, k, A_ALONG, ROWS, false);
    draft_map(drafts + MAP_BYTES, &first->b, n, k, B_ALONG, COLUMNS, true);
  }
  warp_barrier();
  EACH_BELOW(i, 2) {
    asm volatile(HOPPER
                 "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync."
                 "aligned [%0], [%1], %2;"
                 :
                 : "l"(maps + i * MAP_BYTES), "r"(drafts + i * MAP_BYTES), "n"(MAP_BYTES)
                 : "memory");
  }
  EACH_BELOW(i, 2) {
    asm volatile(HOPPER "fence.proxy.tensormap::generic.acquire.gpu [%0], %1;"
                 :
                 : "l"(maps + i * MAP_BYTES), "n"(MAP_BYTES)
                 : "memory");
  }
  // Some assemblers do not wait for that fence to make the engine forget an earlier map at this
  // address.
  asm volatile(HOPPER "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
               :
               :
               : "memory");
}

// Starts to copy the slab from a line and a step on. What lies outside the matrix becomes zeros.
// The signal counts the bytes that arrive.
INLINE void copy_mapped_slab(uint slab, global const uchar* map, int lines, bool along, int line,
                             int step, uint signal) {
  EACH_BELOW(panel, along ? 1 : lines / PANEL_LINES) {
    asm volatile(HOPPER
                 "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3}], [%4];"
                 :
                 : "r"(slab + panel * PANEL_BYTES), "l"(map),
                   "r"(along ? step : line + panel * PANEL_LINES), "r"(along ? line : step),
                   "r"(signal)
                 : "memory");
  }
}
