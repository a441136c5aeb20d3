// A stable sort for serial devices, by the networks of sort_network.h. A task sorts a tile: LANES
// short rows with a lane each, one longer row, or a piece of a row that sort_runs.h then merges.
// Rows with values must fit a tile.
#include "sort_network.h"
#if !HAS_VALUES
#include "sort_runs.h"
#endif

#define TILE (1 << TILE_BITS)

typedef struct {
  global Vector* vectors;  // MAX_VECTORS of them
  global Word* words;      // the rows, one after another, and room for a vector that overhangs
  int rows, width;
  bool whole;  // whether one row takes all the lanes
} Tile;

// With values, a word's place in the tile breaks ties. It replaces the lowest bits of a long key.
INLINE Word word_of(T value, int place, bool descending) {
  const Word key = key_of(value, descending);
  return HAS_VALUES ? (WIDTH(T) == 32 ? key << TILE_BITS : key & -(Word)TILE) | place : key;
}

// Sorts the words of each row.
INLINE void sort_words(const Tile* tile) {
  const int width = tile->width, used = tile->whole ? (width + LANES - 1) / LANES : width;
  const int count = 1 << (32 - clz(max(used, HELD) - 1));
  if (tile->whole) {
    VECTOR_AT(global, tile->words + width) = LAST_WORD;
    SCALAR for (int i = 0; i < used; i++) {
      tile->vectors[i] = VECTOR_AT(global, tile->words + i * LANES);
    }
  } else {
    SCALAR for (int i = 0; i < width; i += LANES) {
      transpose(tile->words + i, width, (global Word*)(tile->vectors + i), LANES);
    }
  }
  SCALAR for (int i = used; i < count; i++) tile->vectors[i] = LAST_WORD;

  sort_vectors(tile->vectors, count, used, tile->whole);

  // Each lane becomes a line of words. A line's last vector may overhang the start of the next
  // line, so those are written first.
  const int line = tile->whole ? count : width;
  SCALAR for (int i = (line - 1) & -LANES; i >= 0; i -= LANES) {
    transpose((global Word*)(tile->vectors + i), LANES, tile->words + i, line);
  }
}

// Reports whether the bits that the sorted words of long keys lack would change their order. For a
// second sort it gives each word those bits, below the number of its stretch of equal upper bits.
INLINE bool needs_second_sort(const Tile* tile, global const T* in, bool descending) {
  if (!HAS_VALUES || WIDTH(T) == 32) return false;
  int tied = 0;
  for (int i = 1; i < tile->rows * tile->width; i++) {
    tied |= tile->words[i] / TILE == tile->words[i - 1] / TILE;
  }
  if (!tied) return false;

  bool disordered = false;
  for (int first = 0; first < tile->rows * tile->width; first += tile->width) {
    Key previous = 0;
    Word stretch = 0;
    SCALAR for (int i = first; i < first + tile->width; i++) {
      const Word place = tile->words[i] % TILE;
      const Key key = key_of(in[place], descending);
      disordered |= key < previous;
      stretch += key / TILE != previous / TILE;
      tile->words[i] = (stretch * TILE + key % TILE) * TILE + place;
      previous = key;
    }
  }
  return disordered;
}

#if HAS_VALUES
// Writes the first kept of each row, where to points. It reads all that it needs of an array before
// it writes to it, because the output may be the input.
INLINE void store_pairs(const Tile* tile, const Row* from, const Row* to, int kept) {
  global Word* spare = (global Word*)tile->vectors;
  for (int row = 0; row < tile->rows; row++) {
    const int first = row * tile->width, first_out = row * kept;
    global const Word* words = tile->words + first;
    if (to->keys_out) {
      SCALAR for (int i = 0; i < kept; i++) {
        spare[i] = PASTE(as_, BITS(T))(from->keys[words[i] % TILE]);
      }
      SCALAR for (int i = 0; i < kept; i++) {
        to->keys_out[first_out + i] = PASTE(as_, T)((Key)spare[i]);
      }
    }
    if (from->has_columns) {
      for (int i = 0; i < kept; i++) to->values_out[first_out + i] = words[i] % TILE - first;
    } else {
      SCALAR for (int i = 0; i < kept; i++) spare[i] = from->values[words[i] % TILE];
      SCALAR for (int i = 0; i < kept; i++) to->values_out[first_out + i] = spare[i];
    }
  }
}
#endif

// A task takes rows_per_tile rows, which is 1 or LANES, or one of the tiles of a row. With values,
// only the first kept of a row are written, keys_out may be null, and the output may be the input.
// Each group has scratch memory of its own for a tile.
GROUP(1)
sort_tiles(SORT_PARAMETERS, long kept, int rows_per_tile, int tiles, global Word* scratch) {
  global Word* own = scratch + get_group_id(0) * (2 * MAX_VECTORS + 1) * LANES;
  Tile tile = {(global Vector*)own, own + MAX_VECTORS * LANES};
  if (tasks == 0) return;
  // A group takes neighbouring tiles, so that the processor can fetch them ahead.
  const long all = quotient(tasks + rows_per_tile - 1, rows_per_tile) * tiles;
  const long group = get_group_id(0), groups = get_num_groups(0);
  const long end = quotient((group + 1) * all, groups);
  for (long task = quotient(group * all, groups); task < end; task++) {
    const long earlier = quotient(task, tiles), index = earlier * rows_per_tile;
    const long start = (task - earlier * tiles) * TILE;
    const Row row = ROW(index);
    tile.rows = min(tasks - index, (long)rows_per_tile);
    tile.width = min(length - start, (long)TILE);
    tile.whole = rows_per_tile == 1;
    const int size = tile.rows * tile.width;

    WIDE for (int i = 0; i < size; i++) {
      tile.words[i] = word_of(row.keys[start + i], i, descending);
    }
    int sorts = 0;
    do sort_words(&tile);
    while (++sorts == 1 && needs_second_sort(&tile, row.keys, descending));

#if HAS_VALUES
    Row to = row;
    to.keys_out = keys_out ? keys_out + index * kept : 0;
    to.values_out = values_out + index * kept;
    store_pairs(&tile, &row, &to, kept);
#else
    if (tiles > 1) {
      for (int i = 0; i < size; i++) row.keys_out[start + i] = PASTE(as_, T)(tile.words[i]);
      continue;
    }
    int shared = 0;
    WIDE for (int i = 0; i < size; i++) {
      const Key key = tile.words[i];
      shared |= is_shared(key, descending);
      row.keys_out[i] = value_of(key, descending);
    }
    for (long first = 0; shared && first < size; first += length) {
      restore_bits(row.keys + first, row.keys_out + first, length, descending);
    }
#endif
  }
}
