// A command queue. Every command goes through Queue::submit.
#pragma once

#include <deque>

#include "event.hpp"
#include "staging.hpp"

namespace clgo {

struct Command {
  const char* label = "";
  bool wants_event = false;
  bool after_all = false;     // waits for every earlier command, even out of order
  bool barrier = false;       // every later command waits for it, even out of order
  bool unrecorded = false;    // is the core's own, and stays out of the timeline
  bool only_if_idle = false;  // is not enqueued, and has no event, if others may be ahead of it
  std::vector<Ref<Event>> after;
  std::vector<Ref<Object>> keep;  // must outlive the command, and the driver does not see to it
};

class Queue final : public Owned<cl_command_queue, CLGO_QUEUE> {
 public:
  Queue(Handle<cl_command_queue> handle, Ref<Object> context);

  ~Queue() override;

  void disown() noexcept override;
  void lend() override { progress->lent = true; }
  void check() override;

  // Throws unless this queue's commands may use the object.
  void admit(const Object& object) const {
    require_peer(object);
    if (object.tenant != nullptr && object.tenant != progress) {
      throw Error(CLGO_WRONG_QUEUE, "enqueue");
    }
  }

  // Enqueues through enqueue(count, wait_list, event), which throws or does not block.
  // Returns the command's event if it wants one.
  template <class Enqueue>
  Ref<Event> submit(Command& command, Enqueue enqueue) {
    if (!command.after.empty()) flush_other_queues(command);
    const std::lock_guard lock(mutex_);
    const uint64_t number = progress->issued.load(std::memory_order_relaxed) + 1;
    if (!is_plain(command, number)) {
      return submit_with_care(command, &enqueue,
                              [](void* f, auto... args) { (*static_cast<Enqueue*>(f))(args...); });
    }
    context->attempt([&] { enqueue(0, nullptr, nullptr); });
    note_issued(number);
    return nullptr;
  }

  // A flushed event that ends after all that the queue holds now, or null if that has ended.
  Ref<Event> mark();
  void flush();

  const Ref<Progress> progress = std::make_shared<Progress>();
  const Ref<Pool> pool;
  bool in_order = true;
  Staging staging;

 private:
  using Thunk = void (*)(void*, cl_uint, const cl_event*, cl_event*);

  // Most launches wait for nothing and need no event.
  bool is_plain(const Command& command, uint64_t number) const {
    return !command.wants_event && command.after.empty() && command.keep.empty() &&
           number != next_mark_ && held_.empty() && !context->gates.any_unset() &&
           !context->timeline.recording() && progress->failure == CL_SUCCESS;
  }
  void note_issued(uint64_t number) {
    progress->issued.store(number, std::memory_order_release);
    if (tail_ != nullptr) tail_ = nullptr;
  }

  void flush_other_queues(const Command& command);
  Ref<Event> submit_with_care(Command& command, void* enqueue, Thunk thunk);
  std::vector<cl_event> wait_list(const Command& command);
  void throw_if_failed();
  void drop_ended();
  void hold_predecessors(const Command& command);

  std::mutex mutex_;  // orders commands, and guards what follows
  Ref<Event> tail_;   // the latest command's event, if it is conclusive
  // Commands that a gate may yet fail, each after the events that it waits for. See gates.hpp.
  std::deque<Ref<Event>> held_;
  Ref<Fate> fate_;          // of all commands so far
  Ref<Fate> barrier_fate_;  // of what every new command waits for, even out of order
  // An event costs less than a marker, so the command that a wait is expected to follow gets one.
  uint64_t last_mark_ = 0;
  uint64_t next_mark_ = 1;
};

}  // namespace clgo
