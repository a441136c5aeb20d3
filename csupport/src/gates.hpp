// User events: what the core promises about them, and the order of the core's locks.
//
// A gate is a user event that the core made and that has not been set. It is awaited from the first
// command that has it in a wait list.
//
// The invariants:
//
//  1. Every gate is opened in the end. One that its owner lets go of fails.
//  2. Every command has a Fate, which covers the gates that it depends on through wait lists and
//     in-order queues. A failed Fate fails the command, whatever the driver says: NVIDIA's skips it
//     and reports it complete, and Intel's and Mesa's may even run it.
//  3. A Fate fails before the driver hears of the failure, and succeeds after the driver hears of
//     the success. It never changes again.
//  4. No command is enqueued behind a failure, because PoCL would never end it. Gates::order makes
//     the check and the enqueue one step.
//  5. While a gate is awaited, each queue holds the event of every new command until it has ended.
//     PoCL aborts if it fails a command whose event nobody holds.
//  6. Nothing but an event is released to the driver while a gate is awaited, which OpenCL leaves
//     undefined. The release waits for the gates that were awaited when it came. Later ones cannot
//     concern it, so a service that always has one open still frees its memory.
//  7. Intel's CPU runtime crashes after it has failed a command in an out-of-order queue. While one
//     may be behind a gate, that driver is told of no failure, and so it runs the commands.
//  8. Each of these costs the same, apart from a logarithm, however many gates there are.
//
// The lock order, outermost first:
//
//   Kernel::mutex_ or Staging::mutex_
//   Queue::mutex_
//   Gates::order
//   Gates::mutex_, Watcher::mutex_, Pool::mutex_ or any other, which are never held together
//
// An object's last reference is dropped outside the locks of the last line, since its end can take
// any of them.
#pragma once

#include <algorithm>
#include <deque>
#include <mutex>
#include <set>

#include "object.hpp"

namespace clgo {

// The joint outcome of some gates. Where a Ref<Fate> is null, there are none.
class Fate {
 public:
  bool pending() const { return status_ > CL_COMPLETE; }
  // The status with which one of the gates failed, or CL_SUCCESS.
  cl_int failure() const { return std::min<cl_int>(status_, CL_SUCCESS); }

 private:
  friend class Gates;
  std::atomic<cl_int> status_{CL_SUBMITTED};
  int pending_parts_ = 1;
  std::vector<Ref<Fate>> wholes_;  // the fates that this one is a part of
};

inline bool is_pending(const Ref<Fate>& fate) { return fate != nullptr && fate->pending(); }
inline cl_int failure_of(const Ref<Fate>& fate) {
  return fate != nullptr ? fate->failure() : CL_SUCCESS;
}

// The gates of one context.
class Gates {
 public:
  // Gates are numbered from one as they come to be awaited. Zero stands for one that is not.
  using Number = uint64_t;

  bool any_unset() const { return unset_ != 0; }
  bool any_awaited() const { return any_awaited_; }

  // Counts a new gate, and returns its fate.
  Ref<Fate> create();
  // A command is about to wait on the gate.
  void await(Number& gate);
  // The gate has been set. Returns the objects that it held up, for the caller to drop.
  std::vector<std::unique_ptr<Object>> open(const Number& gate);

  // The fate that succeeds when both have, and fails when either does.
  Ref<Fate> join(const Ref<Fate>& a, const Ref<Fate>& b);
  // Decides a gate's fate, unless it is decided, and all that this decides in turn.
  void decide(const Ref<Fate>& fate, cl_int status);

  // Deletes the object once every gate that is awaited now has been opened.
  void delete_later(Object* object);

  // No fewer than the commands that are behind gates now.
  std::atomic<size_t> commands_behind{0};
  // Whether the driver must hear that a failed gate succeeded. It lasts while any gate is awaited.
  std::atomic<bool> hide_failures{false};
  // Held while a gate fails or opens, and while a command is checked and enqueued beside one.
  std::mutex order;

 private:
  struct Doomed {
    Number last_gate;
    std::unique_ptr<Object> object;
  };

  std::mutex mutex_;  // guards what follows, and the parts of fates
  std::set<Number> awaited_;
  Number last_ = 0;
  std::deque<Doomed> doomed_;  // oldest first
  std::atomic<bool> any_awaited_{false};
  std::atomic<size_t> unset_{0};
};

}  // namespace clgo
