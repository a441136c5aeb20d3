#include <algorithm>
#include <chrono>
#include <thread>

#include "queue.hpp"
#include "system.hpp"

namespace clgo {
namespace {

// Longer than a small command takes, and about what a handover to the watcher costs.
constexpr std::chrono::microseconds kSpinTime{100};
// With a GPU, the spinning core is not one that the work needs. A handover would add a quarter to
// the time of a filter or a histogram, which wait in the middle.
constexpr std::chrono::microseconds kSpinTimeApart{400};
constexpr int kQueryTries = 3;
constexpr std::chrono::seconds kSuspectHangAfter{1};

// PoCL fails the commands behind a user event by recursion, a few frames for each.
constexpr size_t kCommandsOnAnyStack = 64;
constexpr size_t kStackPerCommand = 1024;
constexpr size_t kStackBase = size_t{8} << 20;

std::atomic<unsigned> spinners{0};

}  // namespace

Event::Event(Handle<cl_event> handle, Ref<Object> context, bool unset)
    : Owned(std::move(handle), std::move(context)),
      fate(unset ? this->context->gates.create() : nullptr),
      unset_(unset) {}

Event::Event(Handle<cl_event> handle, Queue& queue, bool conclusive, Ref<Fate> fate)
    : Owned(std::move(handle), queue.parent),
      progress(queue.progress),
      fate(std::move(fate)),
      number(progress->issued),
      conclusive(conclusive),
      queue_(share(queue)) {}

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
  if (status == CL_COMPLETE) status = failure_of(fate);
  // A polled status is not a synchronisation point. This wait is one, and returns at once.
  if (status == CL_COMPLETE) status = cl.clWaitForEvents.unchecked(1, &event);
  if (progress != nullptr && status != CL_COMPLETE) {
    progress->fail(status);
    context->diagnose(status);
  } else if (conclusive) {
    raise_to(progress->completed, number);
  }
  status_ = status;
  return true;
}

bool Event::spin() noexcept {
  static const unsigned limit = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 8U);
  bool ended = poll();
  if (ended) return true;
  if (spinners++ < limit) {
    const auto deadline =
        std::chrono::steady_clock::now() + (context->unified ? kSpinTime : kSpinTimeApart);
    do {
      // A CPU device may need this very core.
      if (context->unified) std::this_thread::yield();
      ended = poll();
    } while (!ended && std::chrono::steady_clock::now() < deadline);
  }
  --spinners;
  return ended;
}

void Event::look_for_hang() noexcept {
  if (progress == nullptr || is_pending(fate) || context->spins_in_waits) return;
  const auto now = std::chrono::steady_clock::now();
  const uint64_t completed = progress->completed;
  if (std::exchange(progress->stalled_at, completed) != completed) progress->stalled_since = now;
  if (now - progress->stalled_since < kSuspectHangAfter) return;
  progress->stalled_since = now;
  if (context->waiting_in_driver.exchange(true)) return;
  try {
    std::thread([event = share(*this)] { event->wait_in_driver(); }).detach();
  } catch (const std::exception&) {
    context->waiting_in_driver = false;
  }
}

void Event::wait_in_driver() noexcept {
  cl_event event = get();
  for (int tries = 1;; ++tries) {
    const cl_int status = driver().clWaitForEvents.unchecked(1, &event);
    if (status == CL_SUCCESS || poll()) break;
    // The driver gives up on a command that it does not end.
    if (tries == kQueryTries) context->lose(status);
  }
  context->waiting_in_driver = false;
}

cl_int Event::status() {
  const auto reported = info<cl_int>(get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
  const cl_int doom = failure_of(fate);
  return reported >= CL_COMPLETE && doom != CL_SUCCESS ? doom : reported;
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
  } else if (progress->flushed < number) {
    // A queue that has gone was flushed then.
    if (const Ref<Queue> queue = queue_.lock()) queue->flush();
  }
}

void Event::await() {
  if (unset_) context->gates.await(gate_);
}

void Event::set_status(cl_int status) {
  if (progress != nullptr) throw Error(CL_INVALID_EVENT, "clSetUserEventStatus");
  // PoCL does not survive two threads that set one event.
  if (setting_.exchange(true)) throw Error(CL_INVALID_OPERATION, "clSetUserEventStatus");
  if (lent_ && poll()) {  // the borrower has set it
    open_gate(failure());
    throw Error(CL_INVALID_OPERATION, "clSetUserEventStatus");
  }
  if (failure_of(fate) != CL_SUCCESS)
    status = failure_of(fate);  // from a try that the driver refused
  try {
    context->attempt([&] { tell_driver(status); });
  } catch (const Error&) {
    setting_ = false;
    throw;
  }
  open_gate(status);
}

void Event::tell_driver(cl_int status) {
  const auto& set = driver().clSetUserEventStatus;
  if (status == CL_COMPLETE) return set(get(), status);
  Gates& gates = context->gates;
  const std::lock_guard order(gates.order);
  if (fate != nullptr) gates.decide(fate, status);
  if (gates.hide_failures) return set(get(), CL_COMPLETE);
  const size_t behind = gates.commands_behind;
  if (behind <= kCommandsOnAnyStack) return set(get(), status);
  cl_int outcome = CL_OUT_OF_HOST_MEMORY;  // unless the thread starts
  run_with_stack(kStackBase + behind * kStackPerCommand,
                 [&] { outcome = set.unchecked(get(), status); });
  if (outcome != CL_SUCCESS) throw Error(outcome, set.name);
}

void Event::open_gate(cl_int status) {
  std::vector<std::unique_ptr<Object>> freed;  // goes after the lock
  const std::lock_guard order(context->gates.order);
  if (!unset_.exchange(false)) return;
  context->gates.decide(fate, status);
  freed = context->gates.open(gate_);
}

void Event::disown() noexcept {
  // Nobody is left to try again, and commands behind the event would wait for ever.
  constexpr cl_int kAbandoned = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  for (int tries = 0; unset_ && !setting_ && tries < kQueryTries; ++tries) {
    try {
      set_status(kAbandoned);
    } catch (const Error&) {
      if (tries + 1 == kQueryTries) open_gate(kAbandoned);
    }
  }
}

}  // namespace clgo
