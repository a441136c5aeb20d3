// What the kernels of a sort share. They move keys of type T and, if U is defined, values of that
// width. A radix sort takes one byte of the key in each pass, from the lowest place to the highest.
#pragma once
#include "key.h"

#define RADIX (1 << RADIX_BITS)
#define PLACES (WIDTH(T) / RADIX_BITS)

// A typedef among the parameters would cost a second build, to learn what it stands for.
#ifdef U
#define HAS_VALUES 1
#define Value U
#else
#define HAS_VALUES 0
#define Value uint
#endif

// A value that no other comes after.
#define LAST_VALUE(descending) \
  (IS_FLOAT(T) ? PASTE(as_, T)(LAST_KEY) : (descending) ? LOWEST : HIGHEST)

// Where values is null, the value of a key is its column.
#define SORT_PARAMETERS                                                              \
  long tasks, global const T *keys, long keys_offset, global const Value *values,    \
      long values_offset, global T *keys_out, global Value *values_out, long length, \
      int descending

// One row of the input and of the output.
typedef struct {
  global const T* keys;
  global const Value* values;
  global T* keys_out;
  global Value* values_out;
  bool has_columns, descending;
} Row;

#define ROW(index)                                                                               \
  {                                                                                              \
    keys + keys_offset + (index)*length, values + (values ? values_offset + (index)*length : 0), \
        keys_out + (index)*length, values_out + (HAS_VALUES ? (index)*length : 0), !values,      \
        descending                                                                               \
  }

INLINE Value value_at(const Row* row, long column) {
  return row->has_columns ? (Value)column : row->values[column];
}

INLINE void move_element(const Row* row, long from, long to) {
  row->keys_out[to] = row->keys[from];
  if (HAS_VALUES) row->values_out[to] = value_at(row, from);
}

INLINE uint digit_of(const Row* row, T key, int place) {
  return (uint)(key_of(key, row->descending) >> (place * RADIX_BITS)) % RADIX;
}
