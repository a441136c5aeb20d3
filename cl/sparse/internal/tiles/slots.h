// How a GPU's work-item reads four neighbouring slots.
#pragma once
#include "level.h"
#include "quad.h"

typedef struct {
  int marks[4];
  T values[4];
} Slots;

INLINE Slots read_slots(const Level* level, long first) {
  Slots s;
  READ_VECTOR(int, s.marks, level->marks, first);
  READ_VECTOR(T, s.values, level->values, first);
  return s;
}

#if NVIDIA && LOAD
#if LOAD == 1
#define LD "ld.global.cs"
#elif LOAD == 2
#define LD "ld.global.nc.L1::no_allocate"
#elif LOAD == 3
#define LD "ld.global.nc.L1::no_allocate.L2::cache_hint"
#elif LOAD == 4
#define LD "ld.global.nc.L1::evict_first.L2::cache_hint"
#endif
INLINE uint4 load_once(global const void* address) {
  uint a, b, c, d;
#if LOAD >= 3
  asm volatile("{ .reg .b64 p; createpolicy.fractional.L2::evict_first.b64 p, 1.0; " LD ".v4.u32 {%0, %1, %2, %3}, [%4], p; }" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(address));
#else
  asm volatile(LD ".v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(address));
#endif
  return (uint4)(a, b, c, d);
}

INLINE Slots read_slots_once(const Level* level, long first) {
  const int4 marks = as_int4(load_once(level->marks + first));
  global const T* at = level->values + first;
#if WIDTH(T) == 32
  const float4 values = as_float4(load_once(at));
#else
  const double4 values = (double4)(as_double2(load_once(at)), as_double2(load_once(at + 2)));
#endif
  const Slots s = {{marks.x, marks.y, marks.z, marks.w}, {values.x, values.y, values.z, values.w}};
  return s;
}
#else
#define read_slots_once read_slots
#endif

#if NVIDIA && XLOAD
#if XLOAD == 1
#define XLD "ld.global.nc"
#elif XLOAD == 2
#define XLD "ld.global.nc.L1::no_allocate"
#elif XLOAD == 3
#define XLD "ld.global.cg"
#endif
INLINE T load_x(global const T* address) {
  T v;
#if WIDTH(T) == 32
  asm(XLD ".f32 %0, [%1];" : "=f"(v) : "l"(address));
#else
  asm(XLD ".f64 %0, [%1];" : "=d"(v) : "l"(address));
#endif
  return v;
}
#else
#define load_x(p) (*(p))
#endif
