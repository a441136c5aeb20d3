#include "pool.hpp"

#include <algorithm>
#include <queue>

namespace clgo {
namespace {

constexpr uint64_t kSmallestClass = 512;
constexpr uint64_t kClassesPerDoubling = 8;
// A miss evicts old blocks until idle memory is at most this, or twice the peak in use.
constexpr uint64_t kIdleAllowance = uint64_t{64} << 20;

uintptr_t identity(const Ref<Progress>& user) { return reinterpret_cast<uintptr_t>(user.get()); }

}  // namespace

class Pool::Lease final : public Object {
 public:
  Lease(Queue& queue, const Ref<Object>& block, uint64_t size)
      : Object(CLGO_MEMORY, block->raw, block), pool_(queue.pool), size_(size) {
    tenant = queue.progress;
    is_pointer = true;
  }
  ~Lease() override {
    if (const Ref<Pool> pool = pool_.lock()) pool->put(parent, size_, tenant);
  }

 private:
  std::weak_ptr<Pool> pool_;
  uint64_t size_;
};

uint64_t Pool::size_class(uint64_t size) {
  if (size <= kSmallestClass) return kSmallestClass;
  const uint64_t power = uint64_t{1} << (63 - __builtin_clzll(size));
  const uint64_t step = power / kClassesPerDoubling;
  return (size + step - 1) / step * step;
}

Ref<Object> Pool::lease(Queue& queue, uint64_t size, Ref<Object> fresh) {
  if (!queue.in_order) throw Error(CL_INVALID_COMMAND_QUEUE, "the pool");
  size = size_class(size);
  std::vector<Ref<Object>> evicted;  // goes after the lock
  const std::lock_guard lock(mutex_);
  Ref<Object> block = std::move(fresh);
  if (block == nullptr) {
    block = take(queue, size);
    queue.context->count(block != nullptr ? &Usage::hits : &Usage::misses, 1);
  }
  if (block == nullptr) {
    evicted = evict_down_to(std::max(kIdleAllowance, 2 * peak_bytes_));
    return nullptr;
  }
  // Ending a lease calls no driver, so it need not wait for user events as make's objects do.
  auto lease = std::make_shared<Lease>(queue, block, size);
  leased_bytes_ += size;
  peak_bytes_ = std::max(peak_bytes_, leased_bytes_);
  return lease;
}

// Takes the block out of the counts. The caller takes the entry off its shelf.
Ref<Object> Pool::withdraw(Idle& idle, uint64_t size) {
  idle_bytes_ -= size;
  idle.block->context->count(&Usage::pooled, -static_cast<int64_t>(size));
  return std::move(idle.block);
}

Ref<Object> Pool::take(const Queue& queue, uint64_t size) {
  const auto own = idle_.find({size, identity(queue.progress)});
  if (own != idle_.end() && !own->second.empty()) {
    Ref<Object> block = withdraw(own->second.back(), size);
    own->second.pop_back();
    return block;
  }
  auto next = idle_.lower_bound({size, 0});
  while (next != idle_.end() && next->first.first == size) {
    Shelf& shelf = next->second;
    if (shelf.empty()) {
      next = idle_.erase(next);
    } else if (shelf.front().last_user->completed < shelf.front().last_command) {
      ++next;
    } else {
      Ref<Object> block = withdraw(shelf.front(), size);
      shelf.pop_front();
      return block;
    }
  }
  return nullptr;
}

void Pool::put(Ref<Object> block, uint64_t size, Ref<Progress> user) {
  // On a lent queue, only the end of a later command proves that foreign ones have ended.
  const uint64_t last_command = user->issued + (user->lent ? 1 : 0);
  const std::lock_guard lock(mutex_);
  block->context->count(&Usage::pooled, static_cast<int64_t>(size));
  Shelf& shelf = idle_[{size, identity(user)}];
  shelf.push_back({std::move(block), std::move(user), last_command, ++clock_});
  idle_bytes_ += size;
  leased_bytes_ -= size;
}

std::vector<Ref<Object>> Pool::evict_down_to(uint64_t bytes) {
  std::vector<Ref<Object>> evicted;
  if (idle_bytes_ <= bytes) return evicted;
  using Age = std::pair<uint64_t, Label>;  // when a shelf's first block came back
  std::priority_queue<Age, std::vector<Age>, std::greater<>> oldest;
  for (const auto& [label, shelf] : idle_) {
    if (!shelf.empty()) oldest.emplace(shelf.front().returned, label);
  }
  while (idle_bytes_ > bytes) {
    const Label label = oldest.top().second;
    oldest.pop();
    Shelf& shelf = idle_.at(label);
    evicted.push_back(withdraw(shelf.front(), label.first));
    shelf.pop_front();
    if (shelf.empty()) {
      idle_.erase(label);
    } else {
      oldest.emplace(shelf.front().returned, label);
    }
  }
  return evicted;
}

void Pool::trim() noexcept {
  std::vector<Ref<Object>> evicted;  // goes after the lock
  const std::lock_guard lock(mutex_);
  evicted = evict_down_to(0);
  peak_bytes_ = leased_bytes_;
}

}  // namespace clgo
