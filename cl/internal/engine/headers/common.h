// What every kernel file starts with. The host defines SERIAL, NVIDIA, and the element type T.
// For kernels whose work-items do not cooperate, it also defines ITEMS, the size of a group, and
// RUN, how many consecutive elements an item takes.
#pragma once

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define VECTOR(type, width) PASTE(type, width)

// Every kernel fixes its group size, so that no driver compiles it again for another.
// NVIDIA's does not do that, and ignores a limit on the registers of such a kernel. So one that has
// a limit leaves its size unsaid, and gets groups of ITEMS.
#ifdef LIMITS_REGISTERS
#define GROUP(size) kernel void
#else
#define GROUP(size) kernel __attribute__((reqd_work_group_size(size, 1, 1))) void
#endif

#define INLINE static inline __attribute__((always_inline))

// A GPU keeps an array in registers only if every loop over it is unrolled. A CPU that runs a GPU's
// kernel would only take longer to compile it.
#if !SERIAL && (defined(__x86_64__) || defined(__aarch64__))
#define UNROLLED _Pragma("nounroll")
#define UNROLLED_BY_4 _Pragma("nounroll")
#else
#define UNROLLED _Pragma("unroll")
#define UNROLLED_BY_4 _Pragma("unroll 4")
#endif

// For a count that is a constant only once its function is inlined. With UNROLLED, clang unrolls
// such a loop in part before that, and then no further. Intel's compiler for CPUs gets some kernels
// with barriers wrong once they are unrolled.
#if !SERIAL && (defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint))
#define WHOLLY_UNROLLED _Pragma("nounroll")
#else
#define WHOLLY_UNROLLED _Pragma("clang loop unroll(full)")
#endif

// Loops over this work-item's share of count tasks. Only a serial grid can be smaller than count.
#if SERIAL
#define FOR_EACH(task, count) \
  for (long task = get_group_id(0); task < (count); task += get_num_groups(0))
#else
#define FOR_EACH(task, count) \
  for (long task = (long)get_group_id(0) * ITEMS + get_local_id(0); task < (count); task = (count))
#endif

// a / b for counts. Dividing 32 bits is several times faster than 64 on most devices.
INLINE long quotient(ulong a, ulong b) { return (a | b) >> 32 == 0 ? (uint)a / (uint)b : a / b; }

// Facts about each real type: whether it is a float, its width, the unsigned integer of that width,
// and its extremes.
#define FACTS_int(X) X(0, 32, uint, INT_MIN, INT_MAX)
#define FACTS_uint(X) X(0, 32, uint, 0, UINT_MAX)
#define FACTS_long(X) X(0, 64, ulong, LONG_MIN, LONG_MAX)
#define FACTS_ulong(X) X(0, 64, ulong, 0, ULONG_MAX)
#define FACTS_float(X) X(1, 32, uint, -INFINITY, INFINITY)
#define FACTS_double(X) X(1, 64, ulong, -INFINITY, INFINITY)
#define FACTS_ushort(X) X(0, 16, ushort, 0, USHRT_MAX)
#define FACTS_ulong2(X) X(0, 128, ulong2, 0, ULONG_MAX)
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

// Loops over this work-item's RUN of n elements. On a GPU, neighbouring items take neighbouring
// ones.
#if SERIAL
#define FOR_RUN(i, n)                    \
  FOR_EACH(task_, ((n) + RUN - 1) / RUN) \
  for (long i = task_ * RUN, end_ = min(i + RUN, (long)(n)); i < end_; i++)
#else
#define FOR_RUN(i, n)                                                                              \
  UNROLLED for (int turn_ = 0; turn_ < RUN;                                                        \
                turn_++) for (long i =                                                             \
                                  ((long)get_group_id(0) * RUN + turn_) * ITEMS + get_local_id(0); \
                              i < (n); i = (n))
#endif
