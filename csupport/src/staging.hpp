// Transfers between a buffer and the caller's memory, which the driver never keeps.
//
// So a transfer can be abandoned between any two steps. Data passes through a ring of pinned
// blocks, where copying one chunk overlaps the bus transfer of another. Memory that the
// device reaches as it is goes directly, a piece in each step, when nothing is queued ahead of it.
#pragma once

#include "event.hpp"

namespace clgo {

class HostBlock;

class Staging {
 public:
  struct Step {
    bool done = false;
    Ref<Event> wait;  // what must end before the next step, if anything
  };

  explicit Staging(Queue& queue) : queue_(queue) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  Step step(clgo_transfer& transfer, char* host);

 private:
  static constexpr size_t kSlots = 3;
  struct Slot {
    Ref<HostBlock> block;
    Ref<Event> busy;  // the last command that used the block
  };

  Step write_step(clgo_transfer& transfer, Object& memory, const char* host);
  Step read_step(clgo_transfer& transfer, Object& memory, char* host);
  Step direct_step(clgo_transfer& transfer, Object& memory, char* host);
  Slot& slot_at(const clgo_transfer& transfer, uint64_t position);
  bool prepare(Slot& slot, size_t size);
  Ref<Event> copy(const clgo_transfer& transfer, Object& memory, void* host, size_t size);
  void issue(clgo_transfer& transfer, Object& memory, Slot& slot, size_t size);
  bool ended(const Ref<Event>& event);

  Queue& queue_;
  std::mutex mutex_;
  Slot slots_[kSlots];
};

// memcpy, shared among up to threads threads, the caller's included.
void parallel_copy(void* to, const void* from, size_t size, unsigned threads);

}  // namespace clgo
