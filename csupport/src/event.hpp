// Events, and how far a queue is known to have got.
#pragma once

#include <chrono>

#include "context.hpp"

namespace clgo {

class Queue;

// A queue's commands are numbered from one. Its events and pooled blocks may outlive the queue,
// so they share this record with it.
struct Progress {
  std::atomic<uint64_t> issued{0};
  std::atomic<uint64_t> flushed{0};
  std::atomic<uint64_t> completed{0};       // every command up to this one has ended
  std::atomic<cl_int> failure{CL_SUCCESS};  // the first failed command's status
  std::atomic<bool> lent{false};            // others enqueue too, so the numbers miss commands

  // For the watcher's thread alone: since when completed has had this value while it was waited
  // for.
  std::chrono::steady_clock::time_point stalled_since;
  uint64_t stalled_at = UINT64_MAX;

  // Notes a failure, unless status is CL_SUCCESS or an earlier one is known.
  void fail(cl_int status) {
    cl_int none = CL_SUCCESS;
    failure.compare_exchange_strong(none, status);
  }
};

inline void raise_to(std::atomic<uint64_t>& counter, uint64_t value) {
  uint64_t seen = counter;
  while (seen < value && !counter.compare_exchange_weak(seen, value)) {
  }
}

class Event final : public Owned<cl_event, CLGO_EVENT> {
 public:
  // An event from outside a queue. An unset user event fails when its owner lets go.
  Event(Handle<cl_event> handle, Ref<Object> context, bool unset);
  // The event of a queue's latest command. A conclusive one ends after all before it.
  Event(Handle<cl_event> handle, Queue& queue, bool conclusive, Ref<Fate> fate = nullptr);

  void disown() noexcept override;
  void lend() override { lent_ = true; }

  // Whether the command has ended, well or badly, or its device is lost. After a true answer its
  // results are visible to the host.
  bool poll() noexcept;
  // Polls for a few dozen microseconds, unless too many threads already do.
  bool spin() noexcept;
  // For the watcher, after a poll that found the command unfinished. Intel's GPU driver notices a
  // hang only in a blocking wait, so a queue that stands still for long gets one, on another
  // thread.
  void look_for_hang() noexcept;
  // The execution status. A failed fate shows in it at once, even if the driver goes on.
  cl_int status();
  // Throws if the command is known to have failed.
  void check() override;
  // The status with which the command is known to have failed, or CL_SUCCESS.
  cl_int failure() const {
    const cl_int status = status_;
    return status < CL_COMPLETE ? status : CL_SUCCESS;
  }
  bool failed() const { return failure() != CL_SUCCESS; }

  // Makes sure that the command reaches the device.
  void flush();

  // A command is about to wait on the event. It needs Gates::order if the event is a gate.
  void await();
  void set_status(cl_int status);

  const Ref<Progress> progress;  // null outside a queue
  const Ref<Fate> fate;
  const uint64_t number = 0;  // in its queue
  const bool conclusive = false;

 private:
  void wait_in_driver() noexcept;
  void tell_driver(cl_int status);
  void open_gate(cl_int status);

  std::weak_ptr<Queue> queue_;
  Gates::Number gate_ = 0;
  std::atomic<cl_int> status_{CL_QUEUED};
  std::atomic<bool> unset_{false};
  std::atomic<bool> setting_{false};
  std::atomic<bool> lent_{false};
};

}  // namespace clgo
