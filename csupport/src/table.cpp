// The handle table. An id is a generation in its high half and a slot's index in its low half.
#include <mutex>

#include "object.hpp"

namespace clgo::table {

// state holds the generation in its high half, then a live bit, then the number of borrowers.
struct Slot {
  std::atomic<uint64_t> state{0};
  Ref<Object> object;
  uint32_t index = 0;
  Slot* next_free = nullptr;
};

namespace {

constexpr uint64_t kGeneration = uint64_t{1} << 32;
constexpr uint64_t kLive = uint64_t{1} << 31;
constexpr uint64_t kLowHalf = kGeneration - 1;
constexpr uint32_t kPageSlots = 1 << 12;
constexpr uint32_t kPages = 1 << 14;

// Pages never move or go, so a lookup needs no lock.
std::atomic<Slot*> pages[kPages];

std::mutex mutex;  // guards the two below
Slot* free_slots = nullptr;
uint32_t used = 0;

Slot* find(clgo_id id) {
  const auto index = static_cast<uint32_t>(id);
  if (index / kPageSlots >= kPages) return nullptr;
  Slot* page = pages[index / kPageSlots].load(std::memory_order_acquire);
  return page == nullptr ? nullptr : page + index % kPageSlots;
}

Slot* allocate() {
  const std::lock_guard lock(mutex);
  if (free_slots != nullptr) return std::exchange(free_slots, free_slots->next_free);
  if (used == kPages * kPageSlots) throw Error(CL_OUT_OF_HOST_MEMORY, "the handle table");
  if (used % kPageSlots == 0) pages[used / kPageSlots] = new Slot[kPageSlots];
  Slot* slot = find(used);
  slot->index = used++;
  return slot;
}

}  // namespace

clgo_id insert(Ref<Object> object) {
  Slot* slot = allocate();
  const uint64_t generation = slot->state.load(std::memory_order_relaxed) + kGeneration;
  const clgo_id id = generation | slot->index;
  if (object->first_id == 0) object->first_id = id;
  slot->object = std::move(object);
  slot->state.store(generation | kLive, std::memory_order_release);
  return id;
}

Loan borrow(clgo_id id, clgo_kind kind) {
  if (Slot* slot = find(id)) {
    const uint64_t wanted = (id & ~kLowHalf) | kLive;
    uint64_t state = slot->state.load(std::memory_order_relaxed);
    while ((state & ~(kLive - 1)) == wanted) {
      if (!slot->state.compare_exchange_weak(state, state + 1, std::memory_order_acquire)) continue;
      Object* object = slot->object.get();
      if (kind == CLGO_ANY_KIND || kind == object->kind) return {slot, object};
      give_back(slot);
      break;
    }
  }
  throw Error(CLGO_STALE, "borrow", kind);
}

[[gnu::noinline]] static void vacate(Slot* slot, uint64_t state) noexcept {
  const Ref<Object> last = std::move(slot->object);  // goes after the lock: it calls the driver
  if (state + kGeneration == 0) return;              // out of generations: retire the slot
  const std::lock_guard lock(mutex);
  slot->next_free = std::exchange(free_slots, slot);
}

void give_back(Slot* slot) noexcept {
  const uint64_t state = slot->state.fetch_sub(1, std::memory_order_acq_rel) - 1;
  if ((state & kLowHalf) == 0) vacate(slot, state);
}

void release(clgo_id id) {
  const Borrow<> object(id);
  const uint64_t before = find(id)->state.fetch_and(~kLive, std::memory_order_acq_rel);
  if ((before & kLive) != 0 && object->first_id == id) object->disown();
}

}  // namespace clgo::table
