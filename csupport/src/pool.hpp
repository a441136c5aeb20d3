// Buffers kept for reuse.
//
// A block is leased to one in-order queue. When it comes back, that queue may take it again at
// once, since later commands run after those that still use it. Other queues may take it when
// those commands are known to have ended.
#pragma once

#include <deque>
#include <map>

#include "queue.hpp"

namespace clgo {

class Pool {
 public:
  ~Pool() { trim(); }

  // Rounds up to one of eight sizes between powers of two, which wastes at most an eighth.
  static uint64_t size_class(uint64_t size);

  // Leases fresh, a buffer of the size's class, or else an idle block. Null if there is none.
  // The end of the lease puts the block back.
  Ref<Object> lease(Queue& queue, uint64_t size, Ref<Object> fresh);

  // Gives every idle block back to the driver.
  void trim() noexcept;

 private:
  class Lease;
  struct Idle {
    Ref<Object> block;
    Ref<Progress> last_user;
    uint64_t last_command;
    uint64_t returned;  // on the pool's own clock
  };

  // The idle blocks of one size that one queue used last, oldest first. So if another queue cannot
  // take the first, it can take none.
  using Shelf = std::deque<Idle>;
  using Label =
      std::pair<uint64_t, uintptr_t>;  // the size, and the address of the queue's Progress

  Ref<Object> take(const Queue& queue, uint64_t size);
  Ref<Object> withdraw(Idle& idle, uint64_t size);
  void put(Ref<Object> block, uint64_t size, Ref<Progress> user);
  std::vector<Ref<Object>> evict_down_to(uint64_t bytes);

  std::mutex mutex_;
  std::map<Label, Shelf> idle_;
  uint64_t clock_ = 0;
  uint64_t idle_bytes_ = 0;
  uint64_t leased_bytes_ = 0;
  uint64_t peak_bytes_ = 0;  // the most that was leased at once
};

}  // namespace clgo
