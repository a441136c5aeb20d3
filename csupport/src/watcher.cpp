#include "watcher.hpp"

#include <algorithm>
#include <cstdio>

namespace clgo {
namespace {

using std::chrono::microseconds;
using std::chrono::nanoseconds;

// The pause between sweeps grows with the wait, so that it adds about 3% to one of any length.
constexpr int kPauseDivisor = 32;
constexpr nanoseconds kShortestPause = microseconds(10);
constexpr nanoseconds kDoze = microseconds(100);
constexpr nanoseconds kLongestPause = microseconds(1000);
// Keys of watches without a token. Callers' tokens stay below.
constexpr uint64_t kSilent = uint64_t{1} << 63;
// A driver that reports errors faster than they are read loses the excess.
constexpr size_t kMaxUnreadMessages = 4096;
constexpr size_t kParkedPerSweep = 8;

uintptr_t address_of(const void* object) { return reinterpret_cast<uintptr_t>(object); }

}  // namespace

Watcher& watcher() {
  static auto* const instance = new Watcher;  // drivers call back until the process is gone
  return *instance;
}

// It needs the lock.
void Watcher::place(uint64_t token, Watch watch) {
  const Event& event = *watch.event;
  const bool parked = is_pending(event.fate);
  Place place{address_of(&event), event.number, token};
  if (parked) {
    place.line = address_of(event.fate.get());
  } else if (event.conclusive && failure_of(event.fate) == CL_SUCCESS) {
    place.line = address_of(event.progress.get());
  }
  places_[token] = place;
  (parked ? parked_ : polled_).emplace(place, std::move(watch));
  active_ = Clock::now();
  if (std::exchange(dozing_, false)) alarm_.ring();
}

void Watcher::watch(Ref<Event> event, uint64_t token, Ref<void> keep, Clock::duration linger) {
  const std::lock_guard lock(mutex_);
  if (token == 0) token = kSilent | ++silent_watches_;
  place(token, {std::move(event), std::move(keep), linger, {}});
}

void Watcher::unwatch(uint64_t token) {
  Watches::node_type removed;  // goes after the lock
  const std::lock_guard lock(mutex_);
  const auto found = places_.extract(token);
  if (found.empty()) return;
  removed = polled_.extract(found.mapped());
  if (removed.empty()) removed = parked_.extract(found.mapped());
}

void Watcher::resume(const std::vector<Ref<Fate>>& decided) {
  const std::lock_guard lock(mutex_);
  for (const Ref<Fate>& fate : decided) {
    const uintptr_t line = address_of(fate.get());
    auto next = parked_.lower_bound({line, 0, 0});
    while (next != parked_.end() && next->first.line == line) {
      place(next->first.token, std::move(next->second));
      next = parked_.erase(next);
    }
  }
}

void Watcher::post(uint64_t token, cl_int status, int detail, const char* text) noexcept {
  clgo_notice notice{token, status, detail, ""};
  if (text != nullptr) std::snprintf(notice.text, sizeof notice.text, "%s", text);
  const std::lock_guard lock(mutex_);
  if (text != nullptr && notices_.size() >= kMaxUnreadMessages) return;
  notices_.push_back(notice);
  alarm_.ring();
}

// Whether a watch whose event has ended must stay a while yet. It needs the lock.
bool Watcher::lingers(const Place& place) {
  const auto found = polled_.find(place);
  if (found == polled_.end()) return false;
  Watch& watch = found->second;
  if (watch.ended == Clock::time_point()) watch.ended = Clock::now();
  return Clock::now() - watch.ended < watch.linger;
}

// Polls one watch, with the lock given up meanwhile. Returns whether its event has ended.
bool Watcher::visit(std::unique_lock<std::mutex>& lock, const Watches::value_type& entry) {
  const Place place = entry.first;
  Ref<Event> event = entry.second.event;
  lock.unlock();
  const bool ended = event->poll();
  if (!ended) event->look_for_hang();
  const cl_int lost = event->context->lost();
  const cl_int failure = event->failure();
  event = nullptr;
  lock.lock();
  if (!ended || lingers(place)) return ended;

  active_ = Clock::now();
  lock.unlock();
  unwatch(place.token);  // whoever gets the notice finds the watch's objects already gone
  if (place.token < kSilent && lost != CL_SUCCESS) {
    post(place.token, CLGO_LOST, lost, nullptr);
  } else if (place.token < kSilent) {
    post(place.token, failure != CL_SUCCESS ? CLGO_FAILED : CL_SUCCESS, failure, nullptr);
  }
  lock.lock();
  return true;
}

void Watcher::sweep(std::unique_lock<std::mutex>& lock) {
  for (auto next = polled_.begin(); next != polled_.end();) {
    const Place place = next->first;
    const Place end_of_line{place.line, UINT64_MAX, UINT64_MAX};
    const bool ended = visit(lock, *next);
    next = polled_.upper_bound(ended ? place : end_of_line);
  }
  for (size_t i = 0; i < std::min(kParkedPerSweep, parked_.size()); ++i) {
    auto next = parked_.upper_bound(last_parked_);
    if (next == parked_.end()) next = parked_.begin();
    last_parked_ = next->first;
    visit(lock, *next);
  }
}

size_t Watcher::next(clgo_notice* notices, size_t room) {
  std::unique_lock lock(mutex_);
  while (true) {
    const auto start = Clock::now();
    sweep(lock);
    if (!notices_.empty()) break;
    if (places_.empty()) {
      dozing_ = true;
      alarm_.sleep(lock);
    } else {
      const auto now = Clock::now();
      // Many watches make long sweeps, which must not take the whole core either.
      const nanoseconds pause = std::clamp<nanoseconds>(
          std::max((now - active_) / kPauseDivisor, now - start), kShortestPause, kLongestPause);
      dozing_ = pause > kDoze;
      alarm_.sleep_for(lock, pause);
    }
    dozing_ = false;
  }
  const size_t count = std::min(room, notices_.size());
  for (size_t i = 0; i < count; ++i) {
    notices[i] = notices_.front();
    notices_.pop_front();
  }
  return count;
}

}  // namespace clgo
