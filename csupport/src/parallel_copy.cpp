// One core copies at a fraction of the bus's speed, so large copies are shared among threads.
#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <system_error>
#include <thread>

#include "staging.hpp"

namespace clgo {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kPiece = size_t{128} << 10;
constexpr size_t kShareFrom = size_t{1} << 20;
constexpr unsigned kMaxThreads = 16;
// The next chunk of a transfer comes sooner than a sleeping thread wakes.
constexpr std::chrono::microseconds kLinger{300};
constexpr std::chrono::seconds kRetireAfter{5};

// Threads that start on demand, work on one copy at a time, and end when idle.
class Crew {
 public:
  // Returns false, having done nothing, if the crew is busy with another copy.
  bool copy(char* to, const char* from, size_t size, unsigned helpers) {
    const std::unique_lock mine(owner_, std::try_to_lock);
    if (!mine.owns_lock()) return false;
    to_ = to;
    from_ = from;
    size_ = size;
    const auto pieces = static_cast<int64_t>((size + kPiece - 1) / kPiece);
    pieces_ = pieces;
    unfinished_ = pieces;
    unclaimed_ = pieces;
    summon(helpers);
    work();
    while (unfinished_ != 0) std::this_thread::yield();
    return true;
  }

 private:
  void summon(unsigned helpers) {
    const std::lock_guard lock(mutex_);
    wake_.notify_all();
    try {
      for (; threads_ < helpers; ++threads_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      return;  // fewer threads do the same work
    }
  }

  // A claimed piece keeps the owner waiting, so the copy's description is stable meanwhile.
  void work() {
    int64_t left = unclaimed_;
    while (left > 0) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      const size_t at = static_cast<size_t>(pieces_ - left) * kPiece;
      std::memcpy(to_ + at, from_ + at, std::min(kPiece, size_ - at));
      --unfinished_;
      left = unclaimed_;
    }
  }

  void serve() {
    while (true) {
      work();
      const auto deadline = Clock::now() + kLinger;
      while (unclaimed_ == 0 && Clock::now() < deadline) std::this_thread::yield();
      if (unclaimed_ != 0) continue;
      std::unique_lock lock(mutex_);
      if (!wake_.wait_for(lock, kRetireAfter, [this] { return unclaimed_ != 0; })) {
        --threads_;
        return;
      }
    }
  }

  std::mutex owner_;
  char* to_ = nullptr;
  const char* from_ = nullptr;
  size_t size_ = 0;
  int64_t pieces_ = 0;
  std::atomic<int64_t> unclaimed_{0};
  std::atomic<int64_t> unfinished_{0};

  std::mutex mutex_;
  std::condition_variable wake_;
  unsigned threads_ = 0;
};

}  // namespace

void parallel_copy(void* to, const void* from, size_t size, unsigned threads) {
  static auto* const crew = new Crew;  // its threads may outlive static destructors
  const unsigned helpers = std::clamp(threads, 1U, kMaxThreads) - 1;
  if (size < kShareFrom || helpers == 0 ||
      !crew->copy(static_cast<char*>(to), static_cast<const char*>(from), size, helpers)) {
    std::memcpy(to, from, size);
  }
}

}  // namespace clgo
