// Events, and how far a queue is known to have got.
#pragma once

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

// The outcomes of the unset user events that a command depends on. NVIDIA's driver skips the
// commands behind a failed one but can report them complete, so the core keeps track itself.
class Fates {
 public:
  using Fate = std::atomic<cl_int>;

  // Takes on the other's, and forgets those that have turned out well.
  void merge(const Fates& other);
  void add(Ref<Fate> fate) { fates_.push_back(std::move(fate)); }
  bool empty() const { return fates_.empty(); }
  // The status of one that has failed, or CL_SUCCESS.
  cl_int failure() const;

 private:
  std::vector<Ref<Fate>> fates_;
};

class Event final : public Owned<cl_event, CLGO_EVENT> {
 public:
  // An event from outside a queue. An unset user event fails when its owner lets go.
  Event(Handle<cl_event> handle, Ref<Object> context, bool unset);
  // The event of a queue's latest command. A conclusive one ends after all before it.
  Event(Handle<cl_event> handle, Queue& queue, bool conclusive, Fates fates = {});

  void disown() noexcept override;

  // Whether the command has ended, well or badly, or its device is lost. After a true answer its
  // results are visible to the host.
  bool poll() noexcept;
  // Polls for a few dozen microseconds, unless too many threads already do.
  bool spin() noexcept;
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

  const Fates& fates() const { return fates_; }
  bool unset() const { return unset_; }
  void set_status(cl_int status);

  const Ref<Progress> progress;  // null outside a queue

 private:
  void open_gate();

  Ref<Fates::Fate> own_fate_;  // of a user event
  Fates fates_;
  std::weak_ptr<Queue> queue_;
  const uint64_t number_ = 0;
  const bool conclusive_ = false;
  std::atomic<cl_int> status_{CL_QUEUED};
  std::atomic<bool> unset_{false};
  std::atomic<bool> setting_{false};
};

}  // namespace clgo
