// What every kernel file starts with. The host defines SERIAL, NVIDIA, and the element type T.
#pragma once

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define VECTOR(type, width) PASTE(type, width)

// Every kernel fixes its group size, so that no driver compiles it again for another.
#define GROUP(size) kernel __attribute__((reqd_work_group_size(size, 1, 1))) void

// For kernels whose work-items do not cooperate. RUN is how many consecutive elements one takes.
#if SERIAL
#define ITEMS 1
#define RUN 16384
#else
#define ITEMS 256
#define RUN 4
#endif

// Loops over this work-item's share of count tasks. Only a serial grid can be smaller than count.
#if SERIAL
#define FOR_EACH(task, count) \
  for (long task = get_group_id(0); task < (count); task += get_num_groups(0))
#else
#define FOR_EACH(task, count) \
  for (long task = (long)get_group_id(0) * ITEMS + get_local_id(0); task < (count); task = (count))
#endif

// Facts about each type: whether it is a float, its width, the unsigned integer of that width, and
// its extremes.
#define FACTS_int(X) X(0, 32, uint, INT_MIN, INT_MAX)
#define FACTS_uint(X) X(0, 32, uint, 0, UINT_MAX)
#define FACTS_long(X) X(0, 64, ulong, LONG_MIN, LONG_MAX)
#define FACTS_ulong(X) X(0, 64, ulong, 0, ULONG_MAX)
#define FACTS_float(X) X(1, 32, uint, -INFINITY, INFINITY)
#define FACTS_double(X) X(1, 64, ulong, -INFINITY, INFINITY)
#define FACTS_uchar(X) X(0, 8, uchar, 0, UCHAR_MAX)
#define FACTS_half(X) X(1, 16, ushort, -INFINITY, INFINITY)
#define FACT_IS_FLOAT(is_float, width, bits, lowest, highest) is_float
#define FACT_WIDTH(is_float, width, bits, lowest, highest) width
#define FACT_BITS(is_float, width, bits, lowest, highest) bits
#define FACT_LOWEST(is_float, width, bits, lowest, highest) lowest
#define FACT_HIGHEST(is_float, width, bits, lowest, highest) highest

#define IS_FLOAT(type) PASTE(FACTS_, type)(FACT_IS_FLOAT)
#define WIDTH(type) PASTE(FACTS_, type)(FACT_WIDTH)
#define BITS(type) PASTE(FACTS_, type)(FACT_BITS)
#define LOWEST ((T)PASTE(FACTS_, T)(FACT_LOWEST))
#define HIGHEST ((T)PASTE(FACTS_, T)(FACT_HIGHEST))
