#include "memory.hpp"

#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace clgo {
namespace {

constexpr std::align_val_t kPage{4096};

// A CPU driver takes its buffers from malloc. glibc leaves large aligned blocks as holes that the
// next one does not fit, and keeps their pages until it is asked for them.
void note_freed_on_host([[maybe_unused]] int64_t bytes) {
#ifdef __GLIBC__
  constexpr int64_t kTrimAfter = int64_t{128} << 20;
  static std::atomic<int64_t> freed{0};
  if ((freed += bytes) >= kTrimAfter && freed.exchange(0) != 0) malloc_trim(0);
#endif
}

}  // namespace

Memory::Memory(Handle<cl_mem> handle, Ref<Object> parent)
    : Owned(std::move(handle), std::move(parent)) {
  is_pointer = info<cl_mem_object_type>(get(), CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER;
  if (info<cl_mem>(get(), CL_MEM_ASSOCIATED_MEMOBJECT) != nullptr) return;
  bytes_ = static_cast<int64_t>(info<size_t>(get(), CL_MEM_SIZE));
  context->count(&Usage::bytes, bytes_);
}

Memory::~Memory() {
  context->count(&Usage::bytes, -bytes_);
  if (context->unified) note_freed_on_host(bytes_);
}

HostBlock::HostBlock(Ref<Object> context, size_t size)
    : Object(CLGO_HOST, nullptr, std::move(context)), size(size) {
  Context& owner = *this->context;
  if (owner.unified) {
    raw = ::operator new(size, kPage, std::nothrow);
    if (raw == nullptr) throw Error(CL_OUT_OF_HOST_MEMORY, "allocating host memory");
    return;
  }
  owner.attempt([&] {
    const Driver& cl = driver();
    pinned_ = cl.clCreateBuffer(owner.get(), CL_MEM_ALLOC_HOST_PTR, size, nullptr);
    cl_event mapped = nullptr;
    raw = cl.clEnqueueMapBuffer(owner.pinning_queue(), pinned_.get(), CL_FALSE,
                                CL_MAP_READ | CL_MAP_WRITE, 0U, size, 0U, nullptr, &mapped);
    ready = make<Event>(Handle<cl_event>(mapped), parent, false);
  });
}

HostBlock::~HostBlock() {
  if (pinned_.get() == nullptr) {
    ::operator delete(raw, kPage);
    return;
  }
  const Driver& cl = driver();
  cl_command_queue queue = context->pinning_queue();
  cl.clEnqueueUnmapMemObject.unchecked(queue, pinned_.get(), raw, 0, nullptr, nullptr);
  cl.clFlush.unchecked(queue);
}

SvmBlock::SvmBlock(Ref<Object> context, cl_svm_mem_flags flags, size_t size)
    : Object(CLGO_SVM, nullptr, std::move(context)), bytes_(static_cast<int64_t>(size)) {
  is_pointer = true;
  require(driver().clSVMAlloc);
  this->context->attempt([&] {
    raw = driver().clSVMAlloc(this->context->get(), flags, size, 0U);
    if (raw == nullptr) throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
  });
  this->context->count(&Usage::bytes, bytes_);
}

SvmBlock::~SvmBlock() {
  if (raw != nullptr) driver().clSVMFree.unchecked(context->get(), raw);
  context->count(&Usage::bytes, -bytes_);
}

Ref<Event> SvmBlock::enqueue_free(Ref<SvmBlock> block, Queue& queue, Command& command) {
  const bool last = block.use_count() == 1;
  command.keep.push_back(block);
  return queue.submit(command, [&](cl_uint count, const cl_event* list, cl_event* event) {
    if (!last) {
      driver().clEnqueueMarkerWithWaitList(queue.get(), count, list, event);
      return;
    }
    driver().clEnqueueSVMFree(queue.get(), 1U, &block->raw, nullptr, nullptr, count, list, event);
    block->raw = nullptr;
  });
}

}  // namespace clgo
