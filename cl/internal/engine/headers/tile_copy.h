// Moves a tile of an array to private memory, or back. There its rows follow each other without
// gaps, whatever the array's strides, so that all else can be plain loops over vectors.
//
// COPY_ELEMENTS moves any tile. The other ways are faster, and are left out without FAST_COPIES:
// with them, Mesa's CPU device takes up to five times as long to compile a kernel.
#pragma once
#include "convert.h"
#include "loops.h"

// The elements that are moved or computed together. Private arrays have this many to spare.
#define SPAN 16

// What a tile holds. A half stays in its bits.
#define RAW(type) PASTE(RAW_, ACCESS(type))(type)
#define RAW_PLAIN(type) STORED(type)
#define RAW_HALF(type) ushort

// How a tile lies in one array: the steps along a row, down a column, and to the next tile.
typedef struct {
  long step, down, ahead;
  int width, rows;
} Patch;

// Rows that continue each other are one row, and so is a single column.
INLINE Patch joined(Patch p) {
  const Patch row = {p.width == 1 ? p.down : p.step, 0, p.ahead, p.width * p.rows, 1};
  return p.rows == 1 || p.width == 1 || p.down == p.width * p.step ? row : p;
}

// Whether to take a patch column by column. The inner loop should be long, and else follow memory.
INLINE bool goes_down(Patch p) {
  return min(p.width, p.rows) < SPAN / 2 ? p.rows > p.width : abs(p.down) < abs(p.step);
}

#define INTO_TILE(in_tile, in_array) in_tile = in_array
#define INTO_ARRAY(in_tile, in_array) in_array = in_tile

// Copies a patch whose rows are dense and at least a span long. A row's last span may overlap the
// one before it.
#define COPY_SPANS(MOVE, type, tile, array, p)                                          \
  typedef struct {                                                                      \
    RAW(type) each[SPAN];                                                               \
  } Span;                                                                               \
  PLAIN_LOOP for (int row = 0; row < p.rows; row++, tile += p.width, array += p.down) { \
    const long last = p.width - SPAN;                                                   \
    PLAIN_LOOP for (long i = 0; i < last; i += SPAN) {                                  \
      FETCH_ALL(array + i + p.ahead, SPAN);                                             \
      MOVE(*(Span*)(tile + i), *(global Span*)(array + i));                             \
    }                                                                                   \
    FETCH_ALL(array + last + p.ahead, SPAN);                                            \
    MOVE(*(Span*)(tile + last), *(global Span*)(array + last));                         \
  }

// Copies any patch, a few elements for each turn of its loop.
#define BURST 4
#define COPY_ELEMENTS(MOVE, tile, array, p)                                          \
  const bool down = goes_down(p);                                                    \
  const long lines = down ? p.width : p.rows, length = down ? p.rows : p.width;      \
  const long in_tile = down ? p.width : 1, next_in_tile = down ? 1 : p.width;        \
  const long in_array = down ? p.down : p.step, next = down ? p.step : p.down;       \
  PLAIN_LOOP for (long n = 0; n < lines; n++, tile += next_in_tile, array += next) { \
    long i = 0;                                                                      \
    PLAIN_LOOP for (; i + BURST <= length; i += BURST) {                             \
      FETCH(array + i * in_array + p.ahead);                                         \
      UNROLLED for (int j = 0; j < BURST; j++) {                                     \
        MOVE(tile[(i + j) * in_tile], array[(i + j) * in_array]);                    \
      }                                                                              \
    }                                                                                \
    PLAIN_LOOP for (; i < length; i++) MOVE(tile[i * in_tile], array[i * in_array]); \
  }

// The vector of 8 words from a place in an array on.
#define WORDS(pointer) ((global const Unaligned*)(pointer))->words

// Copies a patch that has one value in each row. A row may spill into the next, which comes later.
#define REPEAT_ELEMENTS(word, tile, array, p)                                                \
  PLAIN_LOOP for (int row = 0; row < p.rows; row++, tile += p.width, array += p.down) {      \
    const VECTOR(word, 8) value = *(global const word*)array;                                \
    FETCH(array + p.ahead);                                                                  \
    PLAIN_LOOP for (long i = 0; i < p.width; i += 8)((Unaligned*)(tile + i))->words = value; \
  }

// Copies a patch whose rows run backwards or take every other element, and are at least 8 long.
#define PICK_ELEMENTS(word, tile, array, p)                                             \
  PLAIN_LOOP for (int row = 0; row < p.rows; row++, tile += p.width, array += p.down) { \
    PLAIN_LOOP for (long next = 0; next < p.width; next += 8) {                         \
      const long i = min(next, p.width - 8L);                                           \
      global const word* from = (global const word*)array + i * p.step;                 \
      FETCH(from + p.ahead);                                                            \
      ((Unaligned*)(tile + i))->words =                                                 \
          p.step < 0 ? WORDS(from - 7).s76543210                                        \
                     : (VECTOR(word, 8))(WORDS(from).even, WORDS(from + 7).odd);        \
    }                                                                                   \
  }

// Copies a patch whose columns are dense, in squares of SIDE by SIDE. The last squares along each
// side may overlap those before them. Taking the even and the odd elements three times over
// transposes a square.
#define SIDE 8
#define TRANSPOSE_SQUARES(word, tile, array, p)                                              \
  PLAIN_LOOP for (int next_column = 0; next_column < p.width; next_column += SIDE) {         \
    const int column = min(next_column, p.width - SIDE);                                     \
    PLAIN_LOOP for (int next_row = 0; next_row < p.rows; next_row += SIDE) {                 \
      const int row = min(next_row, p.rows - SIDE);                                          \
      global const word* from = (global const word*)array + column * p.step + row;           \
      VECTOR(word, 8) a[SIDE], b[SIDE];                                                      \
      UNROLLED for (int i = 0; i < SIDE; i++) {                                              \
        FETCH(from + i * p.step + p.ahead);                                                  \
        a[i] = WORDS(from + i * p.step);                                                     \
      }                                                                                      \
      DEAL(word, a, b)                                                                       \
      DEAL(word, b, a)                                                                       \
      DEAL(word, a, b)                                                                       \
      word* to = (word*)tile + row * p.width + column;                                       \
      UNROLLED for (int i = 0; i < SIDE; i++)((Unaligned*)(to + i * p.width))->words = b[i]; \
    }                                                                                        \
  }
#define DEAL(word, from, to)                                                    \
  UNROLLED for (int i = 0; i < SIDE / 2; i++) {                                 \
    to[i] = (VECTOR(word, 8))(from[2 * i].even, from[2 * i + 1].even);          \
    to[i + SIDE / 2] = (VECTOR(word, 8))(from[2 * i].odd, from[2 * i + 1].odd); \
  }

// Defines load_TYPE, which all the inputs of one type share, and load_dense_TYPE for one dense row.
// Elements that are as large as a word also move in vectors of words.
#define DEFINE_LOADS(type, word)                                                         \
  OUT_OF_LINE void PASTE(load_, type)(RAW(type) * tile, global const RAW(type) * array,  \
                                      const Patch* patch) {                              \
    typedef struct __attribute__((packed, may_alias)) {                                  \
      VECTOR(word, 8) words;                                                             \
    } Unaligned;                                                                         \
    const bool in_words = FAST_COPIES && sizeof(word) == sizeof(*tile);                  \
    const Patch p = joined(*patch);                                                      \
    if (FAST_COPIES && p.step == 1 && p.width >= SPAN) {                                 \
      COPY_SPANS(INTO_TILE, type, tile, array, p)                                        \
    } else if (in_words && p.step == 0) {                                                \
      REPEAT_ELEMENTS(word, tile, array, p)                                              \
    } else if (in_words && p.down == 1 && min(p.width, p.rows) >= SIDE) {                \
      TRANSPOSE_SQUARES(word, tile, array, p)                                            \
    } else if (in_words && (p.step == -1 || p.step == 2) && p.width >= 8) {              \
      PICK_ELEMENTS(word, tile, array, p)                                                \
    } else {                                                                             \
      COPY_ELEMENTS(INTO_TILE, tile, array, p)                                           \
    }                                                                                    \
  }                                                                                      \
  INLINE void PASTE(load_dense_, type)(RAW(type) * tile, global const RAW(type) * array, \
                                       Patch p) {                                        \
    if (FAST_COPIES && p.width >= SPAN) {                                                \
      COPY_SPANS(INTO_TILE, type, tile, array, p)                                        \
    } else {                                                                             \
      PLAIN_LOOP for (int i = 0; i < p.width; i++) tile[i] = array[i];                   \
    }                                                                                    \
  }
