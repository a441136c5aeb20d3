#include <algorithm>

#include "memory.hpp"
#include "watcher.hpp"

namespace clgo {
namespace {

constexpr uint64_t kKiB = 1024;
constexpr uint64_t kSmallestBlock = 64 * kKiB;
constexpr uint64_t kSmallestChunk = 1024 * kKiB;
constexpr uint64_t kLargestChunk = 8 * kSmallestChunk;
// A step returns after about this much, so that the caller can notice a deadline.
constexpr uint64_t kBytesPerStep = kKiB * kKiB * 64;
// Larger, because memcpy bypasses the cache only for very large copies.
constexpr uint64_t kDirectPiece = 4 * kBytesPerStep;

// Enough chunks to overlap copying with the bus, each large enough to share among threads.
uint64_t chunk_size(const clgo_transfer& transfer) {
  uint64_t chunk = kSmallestChunk;
  while (chunk < kLargestChunk && chunk * 8 < transfer.size) chunk *= 2;
  return chunk;
}

size_t chunk_at(const clgo_transfer& transfer, uint64_t position) {
  return std::min(chunk_size(transfer), transfer.size - position);
}

}  // namespace

Staging::~Staging() {
  for (Slot& slot : slots_) {
    if (slot.busy != nullptr && !slot.busy->poll()) watcher().watch(slot.busy, 0, slot.block);
  }
}

Staging::Step Staging::step(clgo_transfer& transfer, char* host) {
  const Borrow<> memory(transfer.memory, CLGO_MEMORY);
  queue_.admit(*memory);
  const std::lock_guard lock(mutex_);
  if (transfer.size < kSmallestChunk) transfer.direct = 0;
  if (transfer.direct != 0) return direct_step(transfer, *memory, host);
  return transfer.write != 0 ? write_step(transfer, *memory, host)
                             : read_step(transfer, *memory, host);
}

// Whether a command is over. Throws if it or one before it failed: its data would be stale.
bool Staging::ended(const Ref<Event>& event) {
  if (event == nullptr) return true;
  event->flush();
  if (!event->spin()) return false;
  queue_.check();
  return true;
}

Staging::Slot& Staging::slot_at(const clgo_transfer& transfer, uint64_t position) {
  return slots_[position / chunk_size(transfer) % kSlots];
}

// Makes the slot's block large enough, and tells whether it is free. If not, slot.busy is to be
// waited for.
bool Staging::prepare(Slot& slot, size_t size) {
  if (!ended(slot.busy)) return false;
  if (slot.block != nullptr && slot.block->size >= size) return true;
  size_t capacity = kSmallestBlock;
  while (capacity < size) capacity *= 2;
  slot.block = make<HostBlock>(queue_.parent, capacity);
  slot.busy = slot.block->ready;
  return ended(slot.busy);
}

Ref<Event> Staging::copy(const clgo_transfer& transfer, Object& memory, void* host, size_t size) {
  Command command;
  command.label = transfer.write != 0 ? "Write" : "Read";
  command.wants_event = true;
  command.only_if_idle = transfer.direct != 0;
  return queue_.submit(command, [&](cl_uint count, const cl_event* list, cl_event* event) {
    const auto enqueue = [&](const auto& entry) {
      entry(queue_.get(), memory.as<cl_mem>(), CL_FALSE, transfer.offset + transfer.issued, size,
            host, count, list, event);
    };
    transfer.write != 0 ? enqueue(driver().clEnqueueWriteBuffer)
                        : enqueue(driver().clEnqueueReadBuffer);
  });
}

void Staging::issue(clgo_transfer& transfer, Object& memory, Slot& slot, size_t size) {
  slot.busy = copy(transfer, memory, slot.block->raw, size);
  transfer.issued += size;
  queue_.flush();
}

Staging::Step Staging::direct_step(clgo_transfer& transfer, Object& memory, char* host) {
  if (std::exchange(transfer.drained, 1) == 0) {
    const Ref<Event> marker = queue_.mark();
    if (!ended(marker)) return {false, marker};
  }
  const size_t size = std::min(kDirectPiece, transfer.size - transfer.issued);
  const Ref<Event> event = copy(transfer, memory, host + transfer.issued, size);
  if (event == nullptr) {
    // Another thread's command got in first, and may run for long: go on through the ring.
    transfer.direct = 0;
    return {};
  }
  cl_event raw = event->get();
  while (!event->poll()) driver().clWaitForEvents.unchecked(1, &raw);
  queue_.check();
  transfer.copied = transfer.issued += size;
  return {transfer.issued == transfer.size, nullptr};
}

Staging::Step Staging::write_step(clgo_transfer& transfer, Object& memory, const char* host) {
  const uint64_t pause_at = transfer.issued + kBytesPerStep;
  while (transfer.issued < transfer.size) {
    if (transfer.issued >= pause_at) return {};
    Slot& slot = slot_at(transfer, transfer.issued);
    const size_t size = chunk_at(transfer, transfer.issued);
    if (!prepare(slot, size)) return {false, slot.busy};
    parallel_copy(slot.block->raw, host + transfer.issued, size, transfer.threads);
    issue(transfer, memory, slot, size);
  }
  for (const Slot& slot : slots_) {
    if (!ended(slot.busy)) return {false, slot.busy};
  }
  return {true, nullptr};
}

Staging::Step Staging::read_step(clgo_transfer& transfer, Object& memory, char* host) {
  const uint64_t pause_at = transfer.copied + kBytesPerStep;
  const uint64_t ring_size = kSlots * chunk_size(transfer);
  while (transfer.copied < transfer.size) {
    if (transfer.copied >= pause_at) return {};
    while (transfer.issued < transfer.size && transfer.issued - transfer.copied < ring_size) {
      Slot& slot = slot_at(transfer, transfer.issued);
      const size_t size = chunk_at(transfer, transfer.issued);
      if (!prepare(slot, size)) return {false, slot.busy};
      issue(transfer, memory, slot, size);
    }
    const Slot& slot = slot_at(transfer, transfer.copied);
    if (!ended(slot.busy)) return {false, slot.busy};
    const size_t size = chunk_at(transfer, transfer.copied);
    parallel_copy(host + transfer.copied, slot.block->raw, size, transfer.threads);
    transfer.copied += size;
  }
  return {true, nullptr};
}

}  // namespace clgo
