// What the loops of a CPU's kernels tell its compiler. Left to itself, it makes several versions of
// every loop, which takes most of its time.
#pragma once

// A GPU with small groups also runs these kernels, and so does Oclgrind. They get none of the
// hints, some of which end the process there.
#if defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint)
#define PRAGMA(text) _Pragma(#text)
#define NOT_INLINE __attribute__((noinline))
#define RESTRICT restrict
#else
#define PRAGMA(text)
#define NOT_INLINE
#define RESTRICT
#endif

// A loop that is to stay as it is, and one that is to take 16 turns, or some other number, at once.
#define PLAIN_LOOP PRAGMA(clang loop vectorize(disable) interleave(disable) unroll(disable))
#define VECTOR_LOOP VECTOR_LOOP_OF(16)
#define VECTOR_LOOP_OF(lanes) \
  PRAGMA(clang loop vectorize_width(lanes) interleave(disable) unroll(disable))

// For a loop of exactly 64 turns, which then is no loop.
#define LOOP_OF_64 PRAGMA(clang loop vectorize_width(16) interleave_count(4) unroll(disable))

// For a private array that is also read as vectors of 16.
#define ALIGNED __attribute__((aligned(128)))

// GROUP for a kernel that has vectors of its own. Intel's runtime would also compile a form for
// many work-items at once, which doubles its time.
#ifdef cl_intel_vec_len_hint
#define LONE_GROUP(size) __attribute__((intel_vec_len_hint(1))) GROUP(size)
#else
#define LONE_GROUP(size) GROUP(size)
#endif

// A function that is compiled once. PoCL compiles all that is inside a kernel three times.
#define OUT_OF_LINE static NOT_INLINE

// Asks for memory that will soon be needed, which may lie outside any array. A CPU foresees neither
// short bursts of reads, nor those of the next page.
#if defined(__x86_64__) || defined(__aarch64__)
#define FETCH(pointer) __builtin_prefetch((const void*)(size_t)(pointer), 0, 2)
#elif defined(cl_intel_vec_len_hint)
#define FETCH(pointer) prefetch((global const char*)(pointer), 1)
#else
#define FETCH(pointer)
#endif

// The same for count elements.
#define CACHE_LINE 64
#define FETCH_ALL(pointer, count)                                                           \
  _Pragma("unroll") for (int n_ = 0; n_ < (count); n_ += CACHE_LINE / sizeof(*(pointer))) { \
    FETCH((pointer) + n_);                                                                  \
  }

// How many elements ahead a loop that follows memory should ask for it.
#define FETCH_DISTANCE 1024
