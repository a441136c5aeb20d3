#include "gates.hpp"

#include "watcher.hpp"

namespace clgo {

Ref<Fate> Gates::create() {
  Ref<Fate> fate = std::make_shared<Fate>();
  ++unset_;
  return fate;
}

void Gates::await(Number& gate) {
  const std::lock_guard lock(mutex_);
  if (gate != 0) return;
  awaited_.insert(++last_);
  gate = last_;
  any_awaited_ = true;
}

std::vector<std::unique_ptr<Object>> Gates::open(const Number& gate) {
  const std::lock_guard lock(mutex_);
  --unset_;
  awaited_.erase(gate);
  any_awaited_ = !awaited_.empty();
  if (awaited_.empty()) {
    commands_behind = 0;
    hide_failures = false;
  }
  const Number oldest = awaited_.empty() ? last_ + 1 : *awaited_.begin();
  std::vector<std::unique_ptr<Object>> freed;
  while (!doomed_.empty() && doomed_.front().last_gate < oldest) {
    freed.push_back(std::move(doomed_.front().object));
    doomed_.pop_front();
  }
  return freed;
}

void Gates::delete_later(Object* object) {
  std::unique_ptr<Object> doomed(object);  // goes after the lock
  const std::lock_guard lock(mutex_);
  if (!awaited_.empty()) doomed_.push_back({last_, std::move(doomed)});
}

Ref<Fate> Gates::join(const Ref<Fate>& a, const Ref<Fate>& b) {
  if (a == nullptr || a == b) return b;
  if (b == nullptr) return a;
  const std::lock_guard lock(mutex_);
  if (!a->pending()) return a->failure() != CL_SUCCESS ? a : b;
  if (!b->pending()) return b->failure() != CL_SUCCESS ? b : a;
  Ref<Fate> whole = std::make_shared<Fate>();
  whole->pending_parts_ = 2;
  a->wholes_.push_back(whole);
  b->wholes_.push_back(whole);
  return whole;
}

void Gates::decide(const Ref<Fate>& fate, cl_int status) {
  std::vector<Ref<Fate>> decided;
  {
    const std::lock_guard lock(mutex_);
    // A chain of fates is as long as a queue, so this is a loop and not a recursion.
    std::vector<Ref<Fate>> reached{fate};
    while (!reached.empty()) {
      Ref<Fate> next = std::move(reached.back());
      reached.pop_back();
      if (!next->pending()) continue;
      --next->pending_parts_;
      if (status == CL_COMPLETE && next->pending_parts_ != 0) continue;
      next->status_ = status;
      for (Ref<Fate>& whole : std::exchange(next->wholes_, {})) reached.push_back(std::move(whole));
      decided.push_back(std::move(next));
    }
  }
  watcher().resume(decided);
}

}  // namespace clgo
