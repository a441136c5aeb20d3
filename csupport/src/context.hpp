// What the objects of one context share.
#pragma once

#include "gates.hpp"
#include "object.hpp"
#include "timeline.hpp"

namespace clgo {

class Pool;

// The counters behind clgo_usage.
struct Usage {
  std::atomic<int64_t> bytes{0};
  std::atomic<int64_t> pooled{0};
  std::atomic<int64_t> hits{0};
  std::atomic<int64_t> misses{0};
  std::atomic<int64_t> contexts{0};
};

Usage& process_usage();

class Context final : public Owned<cl_context, CLGO_CONTEXT> {
 public:
  explicit Context(Handle<cl_context> handle);
  ~Context() override { count(&Usage::contexts, -1); }

  void disown() noexcept override { timeline.clear(); }
  void check() override {
    if (lost() != CL_SUCCESS) throw Error(CLGO_LOST, "the device", lost());
  }

  // The status with which the device was lost, or CL_SUCCESS.
  cl_int lost() const { return lost_.load(std::memory_order_relaxed); }
  void lose(cl_int status) { lost_ = status; }

  // Finds out whether a failure is the device's loss, by trying work that cannot be wrong.
  void diagnose(cl_int status) noexcept;

  // Runs driver calls, and reports their failure as the device's loss if that is what it is.
  template <class Work>
  auto attempt(Work&& work) {
    check();
    try {
      return work();
    } catch (const Error& error) {
      diagnose(error.status());
      check();
      throw;
    }
  }

  // Adds to one counter of this context and of the process.
  void count(std::atomic<int64_t> Usage::*counter, int64_t amount) {
    (usage.*counter).fetch_add(amount, std::memory_order_relaxed);
    (process_usage().*counter).fetch_add(amount, std::memory_order_relaxed);
  }

  // Queues own the pool, because its blocks own the context.
  Ref<Pool> pool();

  // The queue that maps and unmaps pinned memory. Null if the context is unified.
  cl_command_queue pinning_queue() const { return pinning_queue_.get(); }

  bool unified = true;  // whether every device works in the host's memory
  // Whether a blocking wait takes a whole core. That is NVIDIA's driver, whose polls show a hang.
  bool spins_in_waits = false;
  // Whether a failed command corrupts an out-of-order queue. That is Intel's CPU runtime.
  bool fails_only_in_order = false;
  std::atomic<bool> waiting_in_driver{false};  // whether a thread is in Event::look_for_hang
  Usage usage;
  Gates gates;
  Timeline timeline;

 private:
  Handle<cl_command_queue> empty_queue_;  // never holds a command, so waiting for it is brief
  Handle<cl_command_queue> pinning_queue_;
  std::atomic<cl_int> lost_{CL_SUCCESS};
  std::mutex pool_mutex_;
  std::weak_ptr<Pool> pool_;
};

}  // namespace clgo
