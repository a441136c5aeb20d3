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

}  // namespace

Watcher& watcher() {
  static auto* const instance = new Watcher;  // drivers call back until the process is gone
  return *instance;
}

void Watcher::watch(Ref<Event> event, uint64_t token, std::vector<Ref<Object>> keep,
                    Clock::duration linger) {
  const std::lock_guard lock(mutex_);
  if (token == 0) token = kSilent | ++silent_watches_;
  watches_.emplace(token, Watch{std::move(event), std::move(keep), linger, {}});
  active_ = Clock::now();
  if (std::exchange(dozing_, false)) changed_.notify_one();
}

void Watcher::unwatch(uint64_t token) {
  decltype(watches_)::node_type removed;  // goes after the lock
  const std::lock_guard lock(mutex_);
  removed = watches_.extract(token);
}

void Watcher::post(uint64_t token, cl_int status, int detail, const char* text) noexcept {
  clgo_notice notice{token, status, detail, ""};
  if (text != nullptr) std::snprintf(notice.text, sizeof notice.text, "%s", text);
  const std::lock_guard lock(mutex_);
  if (text != nullptr && notices_.size() >= kMaxUnreadMessages) return;
  notices_.push_back(notice);
  changed_.notify_one();
}

// Whether a watch whose event has ended must stay a while yet.
bool Watcher::lingers(uint64_t token) {
  const std::lock_guard lock(mutex_);
  Watch& watch = watches_.at(token);
  if (watch.ended == Clock::time_point()) watch.ended = Clock::now();
  return Clock::now() - watch.ended < watch.linger;
}

// Polls every watch once, with the lock given up meanwhile.
void Watcher::sweep(std::unique_lock<std::mutex>& lock) {
  std::vector<std::pair<uint64_t, Ref<Event>>> events;
  events.reserve(watches_.size());
  for (const auto& [token, watch] : watches_) events.emplace_back(token, watch.event);
  lock.unlock();
  bool any_ended = false;
  for (auto& [token, event] : events) {
    if (!event->poll() || (token >= kSilent && lingers(token))) continue;
    any_ended = true;
    const cl_int lost = event->context->lost();
    const cl_int failure = event->failure();
    // Whoever gets the notice finds the watch's objects already gone.
    unwatch(token);
    event = nullptr;
    if (token >= kSilent) continue;
    if (lost != CL_SUCCESS) {
      post(token, CLGO_LOST, lost, nullptr);
    } else {
      post(token, failure != CL_SUCCESS ? CLGO_FAILED : CL_SUCCESS, failure, nullptr);
    }
  }
  events.clear();
  lock.lock();
  if (any_ended) active_ = Clock::now();
}

size_t Watcher::next(clgo_notice* notices, size_t room) {
  std::unique_lock lock(mutex_);
  while (true) {
    const auto start = Clock::now();
    if (!watches_.empty()) sweep(lock);
    if (!notices_.empty()) break;
    if (watches_.empty()) {
      dozing_ = true;
      changed_.wait(lock);
    } else {
      const auto now = Clock::now();
      // Many watches make long sweeps, which must not take the whole core either.
      const nanoseconds pause = std::clamp<nanoseconds>(
          std::max((now - active_) / kPauseDivisor, now - start), kShortestPause, kLongestPause);
      dozing_ = pause > kDoze;
      changed_.wait_for(lock, pause);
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
