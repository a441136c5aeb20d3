// The direct method on a CPU; see tiles.h. A task's lines are rows of one image.
//
// It copies them end to end into private memory. Then each tap is one distance there, and a block
// of neighbouring outputs takes a few vectors from that distance on. The sums lie as the copy does,
// so a block can run over several short lines. What it computes between them is never stored.
#include "cpu_vector.h"
#include "tiles.h"

#define VECTORS 4
#define BLOCK (VECTORS * LANES)
#define FOR_VECTORS(v) UNROLLED for (int v = 0; v < VECTORS; v++)

// The last block may reach past the last line.
#define HELD (ROOMS * ROOM + BLOCK)

#define VECTOR_AT(p) (*(LOOSE(T, LANES)*)(p))

// May clear up to a vector more.
INLINE void clear(T* to, int count) {
  PLAIN_LOOP for (int i = 0; i < count; i += LANES) VECTOR_AT(to + i) = 0;
}

// In these two, the last vector overlaps the one before it.
INLINE void load_run(T* to, global const T* from, long stride, int count) {
  if (stride == 1 && count >= LANES) {
    PLAIN_LOOP for (int i = 0; i < count; i += LANES) {
      const int at = min(i, count - LANES);
      VECTOR_AT(to + at) = GET(T, LANES, from + at);
    }
  } else {
    PLAIN_LOOP for (int i = 0; i < count; i++) to[i] = from[i * stride];
  }
}

INLINE void store_run(global T* to, T* from, int count) {
  if (count >= LANES) {
    PLAIN_LOOP for (int i = 0; i < count; i += LANES) {
      const int at = min(i, count - LANES);
      PUT(T, LANES, to + at, VECTOR_AT(from + at));
    }
  } else {
    PLAIN_LOOP for (int i = 0; i < count; i++) to[i] = from[i];
  }
}

// Rows of a transposed x are copied a few elements at a time, so that the next rows still find that
// memory in the cache.
#define BAND 8

INLINE void load_lines(T* held, int pitch, const Tile* tile, const Piece* along,
                       const Piece* across) {
  PLAIN_LOOP for (int line = 0; line < across->needed; line++) {
    T* to = held + line * pitch;
    const bool inside = line >= across->first && line < across->end;
    clear(to, inside ? along->first : pitch);
    if (inside) clear(to + along->end, pitch - along->end);
  }
  clear(held + across->needed * pitch, BLOCK);

  global const T* x = x_of(tile, along, across);
  const long stride = tile->along.stride, line_stride = tile->across.stride;
  const int band = abs(stride) > abs(line_stride) && stride != 1 ? BAND : pitch;
  PLAIN_LOOP for (int i = along->first; i < along->end; i += band) {
    PLAIN_LOOP for (int line = across->first; line < across->end; line++) {
      load_run(held + line * pitch + i, x + (line * line_stride + i * stride), stride,
               min(band, along->end - i));
    }
  }
}

// Adds the products of a piece to a block of sums, or starts them with it.
INLINE void sum_block(T* sums, bool starts, T* held, int pitch, const Tile* tile,
                      const Piece* along, const Piece* across) {
  TV block[VECTORS];
  FOR_VECTORS(v) block[v] = 0;
  global const T* taps = taps_of(tile, along, across);
  PLAIN_LOOP for (int line = 0; line < across->taps; line++) {
    PLAIN_LOOP for (long t = 0; t < along->taps; t++) {
      const T tap = taps[t * tile->along.tap_stride];
      FOR_VECTORS(v) block[v] = multiply_add(tap, VECTOR_AT(held + t + v * LANES), block[v]);
    }
    taps += tile->across.tap_stride;
    held += pitch;
  }
  if (!starts) FOR_VECTORS(v) block[v] += VECTOR_AT(sums + v * LANES);
  FOR_VECTORS(v) VECTOR_AT(sums + v * LANES) = block[v];
}

OUT_OF_LINE void convolve_tile(const Tile* tile) {
  T held[HELD] ALIGNED, sums[HELD] ALIGNED;
  const int lines = tile->across.outputs, length = tile->along.outputs;
  const int pitch = length + tile->along.piece - 1;

  // Lines are summed one by one if their blocks leave a gap, and otherwise as one run.
  const bool apart = (length + BLOCK - 1) / BLOCK * BLOCK <= pitch;
  const int runs = apart ? lines : 1;
  const int run_length = apart ? length : (lines - 1) * pitch + length;

  bool starts = true;
  Piece along = first_piece(&tile->along), across = first_piece(&tile->across);
  do {
    load_lines(held, pitch, tile, &along, &across);
    PLAIN_LOOP for (int run = 0; run < runs; run++) {
      PLAIN_LOOP for (int i = run * pitch; i < run * pitch + run_length; i += BLOCK) {
        sum_block(sums + i, starts, held + i, pitch, tile, &along, &across);
      }
    }
    starts = false;
  } while (next_pieces(tile, &along, &across));

  PLAIN_LOOP for (int line = 0; line < lines; line++) {
    store_run(tile->out + line * tile->across.out_stride, sums + line * pitch, length);
  }
}

LONE_GROUP(ITEMS) convolve_in_pieces(PARAMETERS) {
  FOR_EACH(task, turns) {
    FIND_TILE(tile, task);
    convolve_tile(&tile);
  }
}
