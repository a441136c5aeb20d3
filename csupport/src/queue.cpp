#include "queue.hpp"

#include "watcher.hpp"

namespace clgo {

Queue::Queue(Handle<cl_command_queue> handle, Ref<Object> context)
    : Owned(std::move(handle), std::move(context)), pool(this->context->pool()), staging(*this) {
  const auto properties = info<cl_command_queue_properties>(get(), CL_QUEUE_PROPERTIES);
  in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

// PoCL leaves a failed event on the lists of those that it waited for, and touches it as they end.
Queue::~Queue() {
  const auto failed = std::make_shared<std::vector<Ref<Event>>>();
  for (const Ref<Event>& event : held_) {
    if (event->poll() && event->failed()) failed->push_back(event);
  }
  if (failed->empty()) return;
  for (const Ref<Event>& event : held_) {
    if (!event->poll()) watcher().watch(event, 0, failed, Watcher::kLinger);
  }
}

void Queue::hold_predecessors(const Command& command) {
  if (held_.empty() && progress->completed != progress->issued) {
    cl_event marker = nullptr;
    context->attempt([&] { driver().clEnqueueMarkerWithWaitList(get(), 0U, nullptr, &marker); });
    held_.push_back(make<Event>(Handle<cl_event>(marker), *this, false));
  }
  held_.insert(held_.end(), command.after.begin(), command.after.end());
  ++context->gates.commands_behind;
}

void Queue::disown() noexcept {
  // The driver's release would flush too, but a user event can delay it.
  if (progress->flushed < progress->issued) driver().clFlush.unchecked(get());
}

void Queue::throw_if_failed() {
  if (fate_ != nullptr && !fate_->pending())
    progress->fail(std::exchange(fate_, nullptr)->failure());
  if (const cl_int failure = progress->failure; failure != CL_SUCCESS) {
    context->check();
    throw Error(CLGO_FAILED, "an earlier command", failure);
  }
}

// Failed events stay for the destructor.
void Queue::drop_ended() {
  while (!held_.empty() && held_.front()->poll() && !held_.front()->failed()) held_.pop_front();
  if (!held_.empty()) held_.back()->poll();
}

void Queue::check() {
  context->check();
  const std::lock_guard lock(mutex_);
  drop_ended();
  throw_if_failed();
}

std::vector<cl_event> Queue::wait_list(const Command& command) {
  std::vector<cl_event> list;
  for (const Ref<Event>& event : command.after) {
    if (event->poll()) event->check();
    if (const cl_int failure = failure_of(event->fate)) {
      throw Error(CLGO_FAILED, "the command", failure);
    }
    event->await();
    list.push_back(event->get());
  }
  return list;
}

void Queue::flush_other_queues(const Command& command) {
  for (const Ref<Event>& event : command.after) {
    require_peer(*event);
    if (event->progress != progress) event->flush();
  }
}

Ref<Event> Queue::submit_with_care(Command& command, void* enqueue, Thunk thunk) {
  std::unique_lock order(context->gates.order, std::defer_lock);
  if (context->gates.any_unset()) order.lock();
  if (!held_.empty()) drop_ended();
  throw_if_failed();
  if (command.only_if_idle && progress->completed != progress->issued) return nullptr;
  const std::vector<cl_event> list = wait_list(command);

  const uint64_t number = progress->issued.load(std::memory_order_relaxed) + 1;
  const bool hold = context->gates.any_awaited();
  const bool record = context->timeline.recording() && !command.unrecorded;
  const bool needs_event = command.wants_event || hold || record || !command.keep.empty() ||
                           (in_order && number == next_mark_);
  if (hold) hold_predecessors(command);
  cl_event made = nullptr;
  context->attempt([&] {
    thunk(enqueue, static_cast<cl_uint>(list.size()), list.empty() ? nullptr : list.data(),
          needs_event ? &made : nullptr);
  });
  note_issued(number);
  if (!needs_event) return nullptr;

  const bool conclusive = in_order || command.after_all;
  Ref<Fate> fate;
  for (const Ref<Event>& earlier : command.after) fate = context->gates.join(fate, earlier->fate);
  fate_ = context->gates.join(fate_, fate);
  if (!in_order && is_pending(fate) && context->fails_only_in_order)
    context->gates.hide_failures = true;
  if (command.barrier)
    barrier_fate_ = conclusive ? fate_ : context->gates.join(barrier_fate_, fate);
  fate = conclusive ? fate_ : context->gates.join(barrier_fate_, fate);
  Ref<Event> event = make<Event>(Handle<cl_event>(made), *this, conclusive, std::move(fate));
  if (conclusive) tail_ = event;
  if (hold) held_.push_back(event);
  if (record) context->timeline.add({event, first_id, command.label});
  if (!command.keep.empty()) {
    watcher().watch(event, 0, std::make_shared<decltype(command.keep)>(std::move(command.keep)));
    driver().clFlush.unchecked(get());
  }
  return command.wants_event ? event : nullptr;
}

Ref<Event> Queue::mark() {
  Ref<Event> event;
  {
    const std::lock_guard lock(mutex_);
    const uint64_t issued = progress->issued;
    if (!progress->lent) {
      if (progress->completed == issued) return nullptr;
      event = tail_;
    }
    const uint64_t mark = event != nullptr ? issued : issued + 1;
    if (issued > last_mark_) next_mark_ = mark + (issued - last_mark_);
    last_mark_ = mark;
  }
  if (event == nullptr) {
    Command marker;
    marker.wants_event = marker.after_all = marker.unrecorded = true;
    require(driver().clEnqueueMarkerWithWaitList);
    event = submit(marker, [this](cl_uint count, const cl_event* list, cl_event* made) {
      driver().clEnqueueMarkerWithWaitList(get(), count, list, made);
    });
  }
  event->flush();
  return event;
}

void Queue::flush() {
  const uint64_t issued = progress->issued;
  context->attempt([this] { driver().clFlush(get()); });
  raise_to(progress->flushed, issued);
}

}  // namespace clgo
