// A binary search for each of n values. Its first levels are a tree of evenly spaced keys in fast
// memory, and the others read the vector. Every search takes the same steps, so a work-item runs
// LANES of them side by side, and their loads overlap.
#include "key.h"
#include "walk.h"

// A GPU has more than enough searches under way in the vector, so there its lanes take turns.
#if SERIAL
#define LANES 64
#define ABREAST LANES
#define FOR_LANES(lane) for (int lane = 0; lane < LANES; lane++)
#else
#define LANES 4
#define ABREAST 1
#define FOR_LANES(lane) UNROLLED for (int lane = 0; lane < LANES; lane++)
#endif

// The sorted vector. Its last element stands in for those past it.
typedef struct {
  global const T* values;
  long stride;
  uint last;
} Table;

INLINE Key key_at(const Table* table, uint i) {
  return key_of(table->values[min(i, table->last) * table->stride], false);
}

// The children of node i are 2i and 2i + 1. The nodes cut the table into gaps, each node being the
// last element of one.
INLINE void plant_tree(local Key* tree, const Table* table, int levels, uint gap) {
  for (uint node = 1 + get_local_id(0); node < 1u << levels; node += ITEMS) {
    const int level = 31 - clz(node);
    const uint gaps = (2 * (node - (1u << level)) + 1) << (levels - 1 - level);
    tree[node] = key_at(table, gaps * gap - 1);
  }
}

// Moves ABREAST places on, each within its gap, to the first key that is not below its bound.
INLINE void search_gaps(const Table* table, uint gap, const Key* bounds, uint* places) {
  for (uint choices = gap; choices > 1; choices -= choices / 2) {
    const uint step = choices / 2;
    for (int lane = 0; lane < ABREAST; lane++) {
      places[lane] += key_at(table, places[lane] + step - 1) < bounds[lane] ? step : 0;
    }
  }
}

// A work-item's lanes take values that are a pitch apart.
GROUP(ITEMS)
search(long n, WALK_PARAMETERS, global int* out, global const T* values, global const T* sorted,
       long offset, long stride, int length, int right, int levels, uint gap) {
  local Key tree[1 << MAX_LEVELS];
  const Walk walk = WALK;
  const Table table = {sorted + offset, stride, length - 1};
  const Key last = length > 0 ? key_at(&table, table.last) : 0;
  plant_tree(tree, &table, levels, gap);
  barrier(CLK_LOCAL_MEM_FENCE);

  const long items = get_global_size(0), pitch = SERIAL ? 1 : items;
  for (long first = get_global_id(0) * (SERIAL ? LANES : 1); first < n; first += items * LANES) {
    T own[LANES];
    if (rank == 1 && is_unit(step_along(&walk, 0), 0) && first + (LANES - 1) * pitch < n) {
      FOR_LANES(lane) own[lane] = values[walk.start.of[0] + first + lane * pitch];
    } else {
      FOR_LANES(lane) {
        const Place at = seek(&walk, walk.start, 0, rank, min(first + lane * pitch, n - 1));
        own[lane] = values[at.of[0]];
      }
    }

    // The keys below a bound come before the value. The search ends at the last place at the
    // latest, so a value that comes after all is a case of its own, whose bound may even have
    // wrapped around.
    Key bounds[LANES];
    uint places[LANES];
    FOR_LANES(lane) {
      bounds[lane] = key_of(own[lane], false) + right;
      places[lane] = 1;
    }
    for (int level = 0; level < levels; level++) {
      FOR_LANES(lane) places[lane] = 2 * places[lane] + (tree[places[lane]] < bounds[lane]);
    }
    FOR_LANES(lane) places[lane] = (places[lane] - (1u << levels)) * gap;
    UNROLLED for (int lane = 0; lane < LANES; lane += ABREAST) {
      if (first + lane * pitch < n) search_gaps(&table, gap, bounds + lane, places + lane);
    }
    FOR_LANES(lane) {
      const Key key = bounds[lane] - right;
      const uint place = (right ? key >= last : key > last) ? length : places[lane];
      if (first + lane * pitch < n) out[first + lane * pitch] = place;
    }
  }
}
