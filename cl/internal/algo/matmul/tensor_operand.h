// An operand's way from global memory, through slabs in local memory, to fragments in registers.
//
// Both operands go the same way. An element has a depth, which is its index along k, and a place
// across, which is its row in a or its column in b. Memory holds lines, which run along either.
//
// It needs THREADS, the size of a group.
#pragma once
#include "matmul.h"
#include "tensor_ptx.h"

#define FRAGMENT 16                 // a fragment's extent across
#define FRAGMENT_DEPTH (32 / SIZE)  // and in depth
#define SLAB_DEPTH (2 * FRAGMENT_DEPTH)
#define SLAB_BYTES(extent) ((extent)*SLAB_DEPTH * SIZE)
#define BANK_BYTES 128  // of all the banks of local memory together

// What the compiler knows of an operand.
typedef struct {
  bool deep;  // whether lines run along k
  bool left;  // whether it is a
} Layout;

// A slab's extent across.
INLINE int extent_of(Layout l) { return l.left ? ROWS : COLUMNS; }

INLINE int line_length(Layout l) { return l.deep ? SLAB_DEPTH : extent_of(l); }

// Where an element is in its slab, in bytes. The chunks of a line are permuted, so that neither the
// same chunk of eight lines nor the same two of four lines share a bank.
INLINE uint slab_offset(Layout l, uint across, uint depth) {
  const uint line = l.deep ? across : depth, position = l.deep ? depth : across;
  const uint swizzle = (l.deep ? line & 2 : (line & 3) << 1) | (line >> 2 & 1);
  return (line * line_length(l) + position) * SIZE ^ swizzle * CHUNK;
}

// The offset of the element that is a constant distance from another, whose coordinates have no bit
// in common with the distance. Most of it becomes an immediate operand.
INLINE uint shifted(Layout l, uint offset, uint across, uint depth) {
  const uint distance = slab_offset(l, across, depth);
  return (offset ^ distance % BANK_BYTES) + distance / BANK_BYTES * BANK_BYTES;
}

// A thread's share in copying slabs: one chunk of every few lines.
typedef struct {
  global const ELEMENT* next;
  long pitch;                   // elements from a line to the next
  int across_left, depth_left;  // from next to the matrix's ends
  uint offset;                  // of next in its slab
} Copier;

INLINE Copier start_copier(Layout l, const Operand* x, int k) {
  const uint thread = get_local_id(0), chunks = line_length(l) / PER_CHUNK;
  const int line = thread / chunks, position = thread % chunks * PER_CHUNK;
  const int across = l.deep ? line : position, depth = l.deep ? position : line;
  const long pitch = l.deep ? x->line_stride : x->depth_stride;
  return (Copier){x->data + line * pitch + position, pitch, x->lines - across, k - depth,
                  slab_offset(l, across, depth)};
}

// Starts to copy the next slab, with zeros for what lies outside the matrix.
INLINE void copy_slab(Layout l, Copier* c, uint slab) {
  const int lines = THREADS * PER_CHUNK / line_length(l);
  EACH_BELOW(pass, SLAB_BYTES(extent_of(l)) / (THREADS * CHUNK)) {
    const int line = pass * lines, across = l.deep ? line : 0, depth = l.deep ? 0 : line;
    copy_chunk_or_zeros(slab + shifted(l, c->offset, across, depth), c->next + line * c->pitch,
                        (across < c->across_left) & (depth < c->depth_left));
  }
  c->next += l.deep ? SLAB_DEPTH : SLAB_DEPTH * c->pitch;
  c->depth_left -= SLAB_DEPTH;
}

// A fragment is four blocks, each 8 across and a chunk deep. Tensor cores take those of a with
// across changing first, and those of b with depth changing first.
INLINE uint block_across(Layout l, uint block) { return (l.left ? block % 2 : block / 2) * 8; }
INLINE uint block_depth(Layout l, uint block) {
  return (l.left ? block / 2 : block % 2) * PER_CHUNK;
}

// Whether a warp can load whole blocks. Otherwise each lane loads its own elements.
INLINE bool loads_blocks(Layout l) { return SIZE == 2 || (SIZE == 4 && l.deep); }

// The offset that a lane reads for the fragment that starts at first across, and at depth zero.
INLINE uint lane_offset(Layout l, uint first, uint lane) {
  if (!loads_blocks(l)) return slab_offset(l, first + lane / 4, lane % 4);
  const uint block = lane / 8, line = lane % 8;
  return slab_offset(l, first + block_across(l, block) + (l.deep ? line : 0),
                     block_depth(l, block) + (l.deep ? 0 : line));
}

// Loads the fragment that is a constant distance from the one that offset belongs to.
INLINE uint4 load_fragment(Layout l, uint slab, uint offset, uint across, uint depth) {
  const uint address = slab + shifted(l, offset, across, depth);
  if (loads_blocks(l)) {
    return l.deep ? warp_load_blocks(address) : warp_load_transposed_blocks(address);
  }
  if (SIZE == 8) {
    return (uint4)(load_two_words(address),
                   load_two_words(slab + shifted(l, offset, across + 8, depth)));
  }
  uint words[4];
  EACH_BELOW(i, 4) {
    words[i] = load_word(
        slab + shifted(l, offset, across + block_across(l, i), depth + block_depth(l, i)));
  }
  return (uint4)(words[0], words[1], words[2], words[3]);
}

// A fragment as the tensor cores should see it.
INLINE uint4 rounded(uint4 f) {
  if (SIZE != 4) return f;
  return (uint4)(round_to_tf32(f.x), round_to_tf32(f.y), round_to_tf32(f.z), round_to_tf32(f.w));
}
