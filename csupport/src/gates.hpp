// A context's unset user events, and the releases that they hold up.
//
// OpenCL leaves it undefined to release anything but an event while a command waits on an unset
// user event. Such a release therefore waits for the user events that were awaited when it came.
// Later ones cannot concern it, so a service that always has one open still frees its memory.
#pragma once

#include <mutex>

#include "object.hpp"

namespace clgo {

class Gates {
 public:
  bool any_unset() const { return unset_ != 0; }
  bool any_awaited() const { return any_awaited_; }

  void created() { ++unset_; }

  // A command is about to wait on this unset user event.
  void await(const Object* event) {
    const std::lock_guard lock(mutex_);
    if (find(event) == awaited_.end()) awaited_.push_back({event, {}});
    any_awaited_ = true;
  }

  // The user event has been set. Returns the objects that it held up, for the caller to drop.
  std::vector<Ref<void>> open(const Object* event) {
    const std::lock_guard lock(mutex_);
    std::vector<Ref<void>> held;
    if (const auto gate = find(event); gate != awaited_.end()) {
      held = std::move(gate->held);
      awaited_.erase(gate);
    }
    any_awaited_ = !awaited_.empty();
    --unset_;
    return held;
  }

  // Deletes the object once every user event that is awaited now has been set.
  void delete_later(Object* object) {
    const Ref<void> last(object, [](void* dead) { delete static_cast<Object*>(dead); });
    const std::lock_guard lock(mutex_);
    for (Gate& gate : awaited_) gate.held.push_back(last);
  }

  // Held while a user event fails, and while a command is checked and enqueued beside unset ones.
  // PoCL never ends a command that is enqueued behind an event that has already failed.
  std::mutex order;

 private:
  struct Gate {
    const Object* event;
    std::vector<Ref<void>> held;
  };

  std::vector<Gate>::iterator find(const Object* event) {
    auto gate = awaited_.begin();
    while (gate != awaited_.end() && gate->event != event) ++gate;
    return gate;
  }

  std::mutex mutex_;
  std::vector<Gate> awaited_;
  std::atomic<bool> any_awaited_{false};
  std::atomic<size_t> unset_{0};
};

}  // namespace clgo
