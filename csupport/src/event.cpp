#include <algorithm>
#include <chrono>
#include <thread>

#include "queue.hpp"

namespace clgo {
namespace {

// Longer than a small command takes, and about what a handover to the watcher costs.
constexpr std::chrono::microseconds kSpinTime{100};
constexpr int kQueryTries = 3;

std::atomic<unsigned> spinners{0};

}  // namespace

void Fates::merge(const Fates& other) {
  for (const Ref<Fate>& fate : other.fates_) {
    if (std::find(fates_.begin(), fates_.end(), fate) == fates_.end()) fates_.push_back(fate);
  }
  const auto went_well = [](const Ref<Fate>& fate) { return *fate == CL_COMPLETE; };
  fates_.erase(std::remove_if(fates_.begin(), fates_.end(), went_well), fates_.end());
}

cl_int Fates::failure() const {
  for (const Ref<Fate>& fate : fates_) {
    if (const cl_int status = *fate; status < CL_COMPLETE) return status;
  }
  return CL_SUCCESS;
}

Event::Event(Handle<cl_event> handle, Ref<Object> context, bool unset)
    : Owned(std::move(handle), std::move(context)), unset_(unset) {
  if (!unset) return;
  own_fate_ = std::make_shared<Fates::Fate>(CL_SUBMITTED);
  fates_.add(own_fate_);
  this->context->gates.created();
}

Event::Event(Handle<cl_event> handle, Queue& queue, bool conclusive, Fates fates)
    : Owned(std::move(handle), queue.parent),
      progress(queue.progress),
      fates_(std::move(fates)),
      queue_(share(queue)),
      number_(progress->issued),
      conclusive_(conclusive) {}

bool Event::poll() noexcept {
  if (status_ <= CL_COMPLETE || context->lost() != CL_SUCCESS) return true;
  const Driver& cl = driver();
  cl_event event = get();
  cl_int status = CL_QUEUED;
  // One failed query must not end a command that still writes to the caller's memory.
  for (int tries = 1;; ++tries) {
    const cl_int error = cl.clGetEventInfo.unchecked(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                     sizeof status, &status, nullptr);
    if (error == CL_SUCCESS) break;
    if (tries == kQueryTries) {
      context->lose(error);
      return true;
    }
  }
  if (status > CL_COMPLETE) return false;
  if (status == CL_COMPLETE) status = fates_.failure();
  // A polled status is not a synchronisation point. This wait is one, and returns at once.
  if (status == CL_COMPLETE) status = cl.clWaitForEvents.unchecked(1, &event);
  if (progress != nullptr && status != CL_COMPLETE) {
    progress->fail(status);
    context->diagnose(status);
  } else if (conclusive_) {
    raise_to(progress->completed, number_);
  }
  status_ = status;
  return true;
}

bool Event::spin() noexcept {
  static const unsigned limit = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 8U);
  bool ended = poll();
  if (ended) return true;
  if (spinners++ < limit) {
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    do {
      // A CPU device may need this very core.
      if (context->unified) std::this_thread::yield();
      ended = poll();
    } while (!ended && std::chrono::steady_clock::now() < deadline);
  }
  --spinners;
  return ended;
}

void Event::check() {
  context->check();
  if (failed()) throw Error(CLGO_FAILED, "the command", status_);
}

void Event::flush() {
  if (progress == nullptr) {
    if (unset_ || poll()) return;
    auto* queue = info<cl_command_queue>(get(), CL_EVENT_COMMAND_QUEUE);
    if (queue != nullptr) driver().clFlush(queue);
  } else if (progress->flushed < number_) {
    // A queue that has gone was flushed then.
    if (const Ref<Queue> queue = queue_.lock()) queue->flush();
  }
}

void Event::set_status(cl_int status) {
  // PoCL does not survive two threads that set one event.
  if (progress != nullptr) throw Error(CL_INVALID_EVENT, "clSetUserEventStatus");
  if (setting_.exchange(true)) throw Error(CL_INVALID_OPERATION, "clSetUserEventStatus");
  try {
    std::unique_lock order(context->gates.order, std::defer_lock);
    if (status < CL_COMPLETE) order.lock();
    if (own_fate_ != nullptr && status < CL_COMPLETE) *own_fate_ = status;
    context->attempt([&] { driver().clSetUserEventStatus(get(), status); });
  } catch (const Error&) {
    if (own_fate_ != nullptr) *own_fate_ = CL_SUBMITTED;
    setting_ = false;
    throw;
  }
  if (own_fate_ != nullptr) *own_fate_ = status;
  open_gate();
}

void Event::open_gate() {
  std::vector<Ref<void>> held;  // goes after the lock
  const std::lock_guard order(context->gates.order);
  if (unset_.exchange(false)) held = context->gates.open(this);
}

void Event::disown() noexcept {
  // Nobody is left to try again, and commands behind the event would wait for ever.
  for (int tries = 0; unset_ && !setting_ && tries < kQueryTries; ++tries) {
    try {
      set_status(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    } catch (const Error&) {
      if (tries + 1 == kQueryTries) open_gate();
    }
  }
}

}  // namespace clgo
