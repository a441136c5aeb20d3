// A formula for a tile of up to TILE elements, which is how a CPU reads any view at speed, and
// calls math functions on vectors. The inputs' tiles are first copied to private memory.
//
// A file that includes this one first defines KEPT, the type in which it wants the results, and
// KEEP(x), which converts a T to that.
#pragma once
#include "formula.h"
#include "tile_copy.h"
#include "vector_math.h"

// STAGED is whether the formula has math functions that gain from tiles. STAGES then computes it in
// steps, for STAGE_LANES elements at a time.
#if POCL_MATH && defined(POCL_STAGES)
#include "pocl/math.h"
#define STAGED 1
#define STAGES POCL_STAGES
POCL_FUNCTIONS
#elif INTEL_MATH && defined(INTEL_STAGES)
#define STAGED 1
#define STAGES INTEL_STAGES
INTEL_FUNCTIONS
#else
#define STAGED 0
#define STAGES \
  FOR_STAGE { LANE_INPUTS LANE_RESULT(formula(0 INPUTS(AS_ARGUMENT))); }
#endif
#define STAGE_LANES (STAGED ? MATH_LANES : TILE)

// Whether even dense arrays are best read in tiles.
#define PREFERS_TILES (STAGED || READS_HALVES)

EACH_ELEMENT_TYPE(DEFINE_LOADS)

// Some rows of some elements, and the steps along a row, down a column, and to the next tile.
typedef struct {
  Place at, step, down, ahead;
  int width, rows;
} Tile;

INLINE Patch patch_of(Tile tile, int view) {
  return (Patch){tile.step.of[view], tile.down.of[view], tile.ahead.of[view], tile.width,
                 tile.rows};
}

INLINE Place times(Place step, long steps) { return moved(step, step, steps - 1); }

// The inputs' elements in the last tile, and where that was.
#define AS_COPY_ARRAY(name, type, element, view) \
  RAW(element) name[TILE + SPAN] ALIGNED;        \
  float name##_widened[IS_HALF(element) ? TILE : 1] ALIGNED;
#define AS_COPY_SCALAR(name, type)
typedef struct {
  INPUTS(AS_COPY)
  Place at;
  int width, rows;
} Copies;

INLINE void forget_copies(Copies* copies) { copies->width = 0; }

// count, rounded up to whole spans.
INLINE int in_spans(int count) { return (count + SPAN - 1) & -SPAN; }

INLINE void widen_halves(float* floats, const ushort* halves, int count) {
  PLAIN_LOOP for (int i = 0; i < count; i += SPAN) {
    *(float16*)(floats + i) = vload_half16(0, (const half*)halves + i);
  }
}

// A tile that repeats the last one, as a broadcast row does, is not copied again. The lanes after a
// tile's end are set to zero, so that what they held cannot make the formula slow.
#define AS_LOAD_ARRAY(name, type, element, view)                                               \
  if (!same_shape || copies->at.of[view] != tile.at.of[view]) {                                \
    global const RAW(element)* array = (global const RAW(element)*)in.name + tile.at.of[view]; \
    const Patch patch = patch_of(tile, view);                                                  \
    if (dense) PASTE(load_dense_, element)(copies->name, array, patch);                        \
    if (!dense) PASTE(load_, element)(copies->name, array, &patch);                            \
    UNROLLED for (int i = 0; i < SPAN; i++) copies->name[count + i] = 0;                       \
    if (IS_HALF(element)) widen_halves(copies->name##_widened, (ushort*)copies->name, count);  \
  }
#define AS_LOAD_SCALAR(name, type)

// All tiles since forget_copies must have the same steps.
INLINE void load_tile(Copies* copies, Inputs in, Tile tile, bool dense) {
  const bool same_shape = !dense && copies->width == tile.width && copies->rows == tile.rows;
  const int count = tile.width * tile.rows;
  INPUTS(AS_LOAD)
  copies->at = tile.at;
  copies->width = tile.width;
  copies->rows = tile.rows;
}

// What STAGES is written in.
#define FOR_STAGE VECTOR_LOOP for (long lane = 0; lane < count; lane++)
#define LANE_INPUTS INPUTS(AS_LANE)
#define AS_LANE_ARRAY(name, type, element, view) \
  const HELD(type) name = CONVERT(element, type, PASTE(COPY_, ACCESS(element))(name)[first + lane]);
#define AS_LANE_SCALAR(name, type) const HELD(type) name = in.name;
#define COPY_PLAIN(name) copies->name
#define COPY_HALF(name) copies->name##_widened
#define AS_ARGUMENT_ARRAY(name, type, element, view) , name
#define AS_ARGUMENT_SCALAR(name, type) , name
#define LANE_RESULT(x)  \
  const T result = (x); \
  results[first + lane] = KEEP(result)

// Computes a tile's results, row after row, and some more up to a whole span. dense promises
// one row with steps of 1, which takes less time to compile.
INLINE void formula_tile(KEPT* RESTRICT results, Copies* RESTRICT copies, Inputs in, Tile tile,
                         bool dense) {
  load_tile(copies, in, tile, dense);
  const int total = tile.width * tile.rows;
  PLAIN_LOOP for (int first = 0; first < total; first += STAGE_LANES) {
    const int count = in_spans(min(total - first, STAGE_LANES));
    STAGES
  }
}
