// The three kinds of memory: the device's, pinned host memory, and shared virtual memory.
#pragma once

#include "queue.hpp"

namespace clgo {

// A buffer, image or pipe, counted in its context's usage unless it is a view of another.
class Memory final : public Owned<cl_mem, CLGO_MEMORY> {
 public:
  Memory(Handle<cl_mem> handle, Ref<Object> parent);
  ~Memory() override;

 private:
  int64_t bytes_ = 0;
};

// Host memory that the device reaches at full bus speed. raw is its address.
class HostBlock final : public Object {
 public:
  HostBlock(Ref<Object> context, size_t size);
  ~HostBlock() override;

  const size_t size;
  Ref<Event> ready;  // what must be flushed and end before the memory is used, if anything

 private:
  Handle<cl_mem> pinned_;  // empty where the device works in ordinary memory
};

// An SVM allocation. raw is its address. clSVMFree does not wait, so commands keep the block.
class SvmBlock final : public Object {
 public:
  static constexpr clgo_kind kKind = CLGO_SVM;

  SvmBlock(Ref<Object> context, cl_svm_mem_flags flags, size_t size);
  ~SvmBlock() override;

  // Takes what may be the last reference to a block, and then frees it through the queue.
  static Ref<Event> enqueue_free(Ref<SvmBlock> block, Queue& queue, Command& command);

 private:
  const int64_t bytes_;
};

}  // namespace clgo
