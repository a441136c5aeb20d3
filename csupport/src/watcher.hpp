// Watches events to their end, and collects what the driver's callbacks have to say.
//
// It polls, because drivers skip callbacks for failed events, or spin a core to deliver them.
// A sweep does not poll every watch, or many waiters would each pay for all the others:
//
//   - Events that end in order stand in a line, and only its first is polled.
//   - Events behind a gate are parked until their fate is decided. A few are polled in turn all the
//     same, since their device can be lost.
#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>

#include "event.hpp"
#include "system.hpp"

namespace clgo {

class Watcher {
 public:
  using Clock = std::chrono::steady_clock;
  // Far longer than a driver takes to finish with an event after it shows as ended.
  static constexpr std::chrono::milliseconds kLinger{100};

  // Holds the event and keep until the event ends, and for linger more. Then posts a notice,
  // unless token is zero.
  void watch(Ref<Event> event, uint64_t token, Ref<void> keep = nullptr,
             Clock::duration linger = {});
  void unwatch(uint64_t token);
  // Polls the events that were parked for these fates.
  void resume(const std::vector<Ref<Fate>>& decided);
  // Safe on a driver's thread.
  void post(uint64_t token, cl_int status, int detail, const char* text) noexcept;
  // Polls on the calling thread until there is a notice. Returns how many it stored.
  size_t next(clgo_notice* notices, size_t room);

 private:
  struct Place {
    uintptr_t line;  // the address of what its events share: a queue's progress, or a fate
    uint64_t number;
    uint64_t token;
    bool operator<(const Place& other) const {
      return std::tie(line, number, token) < std::tie(other.line, other.number, other.token);
    }
  };
  struct Watch {
    Ref<Event> event;
    Ref<void> keep;
    Clock::duration linger;
    Clock::time_point ended;  // when that was first seen
  };
  using Watches = std::map<Place, Watch>;

  void place(uint64_t token, Watch watch);
  bool lingers(const Place& place);
  bool visit(std::unique_lock<std::mutex>& lock, const Watches::value_type& entry);
  void sweep(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  Alarm alarm_;
  Watches polled_;
  Watches parked_;
  std::unordered_map<uint64_t, Place> places_;  // by token
  Place last_parked_{};                         // the latest that was polled
  std::deque<clgo_notice> notices_;
  Clock::time_point active_;  // when a watch last began or ended
  uint64_t silent_watches_ = 0;
  bool dozing_ = false;  // whether the poller sleeps too long for a new watch
};

Watcher& watcher();

}  // namespace clgo
