#include "pool.hpp"

#include <algorithm>

namespace clgo {
namespace {

constexpr uint64_t kSmallestClass = 512;
constexpr uint64_t kClassesPerDoubling = 8;
// A miss evicts old blocks until idle memory is at most this, or twice the peak in use.
constexpr uint64_t kIdleAllowance = uint64_t{64} << 20;

}  // namespace

class Pool::Lease final : public Object {
 public:
  Lease(Queue& queue, const Ref<Object>& block, uint64_t size)
      : Object(CLGO_MEMORY, block->raw, block), pool_(queue.pool), size_(size) {
    tenant = queue.progress;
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

Ref<Object> Pool::take(const Queue& queue, uint64_t size) {
  const auto found = idle_.find(size);
  if (found == idle_.end()) return nullptr;
  std::vector<Idle>& blocks = found->second;
  for (auto idle = blocks.end(); idle != blocks.begin();) {
    --idle;
    if (idle->last_user != queue.progress && idle->last_user->completed < idle->last_command) {
      continue;
    }
    Ref<Object> block = std::move(idle->block);
    blocks.erase(idle);
    idle_bytes_ -= size;
    block->context->count(&Usage::pooled, -static_cast<int64_t>(size));
    return block;
  }
  return nullptr;
}

void Pool::put(Ref<Object> block, uint64_t size, Ref<Progress> user) {
  // On a lent queue, only the end of a later command proves that foreign ones have ended.
  const uint64_t last_command = user->issued + (user->lent ? 1 : 0);
  const std::lock_guard lock(mutex_);
  block->context->count(&Usage::pooled, static_cast<int64_t>(size));
  idle_[size].push_back({std::move(block), std::move(user), last_command, ++clock_});
  idle_bytes_ += size;
  leased_bytes_ -= size;
}

std::vector<Ref<Object>> Pool::evict_down_to(uint64_t bytes) {
  std::vector<Ref<Object>> evicted;
  while (idle_bytes_ > bytes) {
    const auto age = [](const auto& entry) {
      return entry.second.empty() ? UINT64_MAX : entry.second.front().returned;
    };
    auto& [size, blocks] = *std::min_element(
        idle_.begin(), idle_.end(), [&](const auto& a, const auto& b) { return age(a) < age(b); });
    evicted.push_back(std::move(blocks.front().block));
    blocks.erase(blocks.begin());
    idle_bytes_ -= size;
    evicted.back()->context->count(&Usage::pooled, -static_cast<int64_t>(size));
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
