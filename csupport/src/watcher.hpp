// Watches events to their end, and collects what the driver's callbacks have to say.
//
// It polls, because drivers skip callbacks for failed events, or spin a core to deliver them.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>

#include "event.hpp"

namespace clgo {

class Watcher {
 public:
  using Clock = std::chrono::steady_clock;
  // Far longer than a driver takes to finish with an event after it shows as ended.
  static constexpr std::chrono::milliseconds kLinger{100};

  // Holds the event and keep until the event ends, and for linger more. Then posts a notice,
  // unless token is zero.
  void watch(Ref<Event> event, uint64_t token, std::vector<Ref<Object>> keep = {},
             Clock::duration linger = {});
  void unwatch(uint64_t token);
  // Safe on a driver's thread.
  void post(uint64_t token, cl_int status, int detail, const char* text) noexcept;
  // Polls on the calling thread until there is a notice. Returns how many it stored.
  size_t next(clgo_notice* notices, size_t room);

 private:
  struct Watch {
    Ref<Event> event;
    std::vector<Ref<Object>> keep;
    Clock::duration linger;
    Clock::time_point ended;  // when that was first seen
  };

  bool lingers(uint64_t token);
  void sweep(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<uint64_t, Watch> watches_;
  std::deque<clgo_notice> notices_;
  Clock::time_point active_;  // when a watch last began or ended
  uint64_t silent_watches_ = 0;
  bool dozing_ = false;  // whether the poller sleeps too long for a new watch
};

Watcher& watcher();

}  // namespace clgo
