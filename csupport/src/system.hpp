// What the standard library does not do well on every operating system.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>

namespace clgo {

// A condition variable for one thread, whose short sleeps are short on Windows too. There, an
// ordinary timed wait lasts until the scheduler's next tick, which comes every 15.6 ms.
class Alarm {
 public:
  // Each gives up the lock while it sleeps, and may wake early.
  void sleep(std::unique_lock<std::mutex>& lock);
  void sleep_for(std::unique_lock<std::mutex>& lock, std::chrono::nanoseconds time);
  void ring() noexcept;

 private:
#ifdef _WIN32
  static void* new_bell();
  static void* new_timer();
  void* const bell_ = new_bell();
  void* const timer_ = new_timer();
#else
  std::condition_variable rung_;
#endif
};

// Runs work, which must not throw, on a new thread with a stack of this size, and waits for it.
// It does nothing if there can be no such thread.
void run_with_stack(size_t bytes, std::function<void()> work);

}  // namespace clgo
