// Hopper's means of keeping several warpgroups busy with different jobs, for a program that is
// marked as Hopper's. Local memory is reached by 32-bit addresses.
#pragma once
#include "common.h"
#include "ptx.h"

// A statement of PTX that starts with this is a comment, until hopper.go uncovers it.
#define HOPPER "//hopper "

#define WARPGROUP (4 * WARP)

// Gives a kernel more local memory than OpenCL allows, aligned to 1,024 bytes.
#define RESERVE_LOCAL(address, bytes)                                          \
  asm volatile(HOPPER ".shared .align 1024 .b8 reserved[%0];" : : "n"(bytes)); \
  asm volatile(HOPPER "mov.u32 %0, reserved;" : "=r"(address))

// All items of a warpgroup give registers up, or wait for some that another has given up.
#define KEEP_REGISTERS(count) \
  asm volatile(HOPPER "setmaxnreg.dec.sync.aligned.u32 %0;" : : "n"(count))
#define TAKE_REGISTERS(count) \
  asm volatile(HOPPER "setmaxnreg.inc.sync.aligned.u32 %0;" : : "n"(count))

// A signal counts arrivals. When all have come it changes its phase, between 0 and 1, and starts
// again.
#define SIGNAL_BYTES 8

INLINE void start_signal(uint signal, uint arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" : : "r"(signal), "r"(arrivals) : "memory");
}

INLINE void arrive(uint signal) {
  asm volatile(HOPPER "mbarrier.arrive.shared.b64 _, [%0];" : : "r"(signal) : "memory");
}

// Arrives, and makes the signal also wait for so many bytes from the bulk copy engine.
INLINE void arrive_expecting(uint signal, uint bytes) {
  asm volatile(HOPPER "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
               :
               : "r"(signal), "r"(bytes)
               : "memory");
}

// Arrives later, when the copies that this item has started are done.
INLINE void arrive_after_copies(uint signal) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" : : "r"(signal) : "memory");
}

// Waits while a signal is in this phase. A new one is in phase 0.
INLINE void await_end_of_phase(uint signal, uint phase) {
  asm volatile(HOPPER
               "{ .reg .pred ended;"
               "  again: mbarrier.try_wait.parity.shared.b64 ended, [%0], %1;"
               "  @!ended bra again; }"
               :
               : "r"(signal), "r"(phase)
               : "memory");
}

// One warpgroup waits at a numbered gate, from 1 to 15, until another has opened it.
INLINE void await_gate(uint gate) {
  asm volatile("bar.sync %0, %1;" : : "r"(gate), "n"(2 * WARPGROUP) : "memory");
}

INLINE void open_gate(uint gate) {
  asm volatile("bar.arrive %0, %1;" : : "r"(gate), "n"(2 * WARPGROUP) : "memory");
}

// Lets the tensor cores and the bulk copy engine see what this item can see in local memory.
INLINE void show_local_memory(void) {
  asm volatile(HOPPER "fence.proxy.async.shared::cta;" : : : "memory");
}

// Describes an operand for wgmma. Its rows are 128 or 64 bytes long, and swizzled. They follow each
// other, and if its lines are side by side, each 64 lines lie 8,192 bytes from the last.
INLINE ulong descriptor_of(uint address, uint row_bytes) {
  const uint swizzle = (row_bytes == 128 ? 1u : 2u) << 30;
  return upsample(swizzle | 8 * row_bytes >> 4, (uint)(8192 >> 4 << 16) | address >> 4);
}
