// The C interface, and the one place where exceptions become statuses.
#include <cstdio>
#include <cstring>
#include <new>

#include "dispatch.hpp"
#include "kernel.hpp"
#include "loader.hpp"
#include "memory.hpp"
#include "pool.hpp"
#include "watcher.hpp"

namespace clgo {
namespace {

clgo_result current_failure() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return {0, 0, error.status(), error.detail(), error.call()};
  } catch (const std::bad_alloc&) {
    return {0, 0, CL_OUT_OF_HOST_MEMORY, 0, "allocating"};
  } catch (...) {
    return {0, 0, CLGO_INTERNAL, 0, "an unexpected exception"};
  }
}

// Runs work, which fills in the result.
template <class Work>
clgo_result barrier(Work work) noexcept {
  try {
    clgo_result result{};
    work(result);
    return result;
  } catch (...) {
    return current_failure();
  }
}

clgo_id publish(Ref<Object> object) {
  return object != nullptr ? table::insert(std::move(object)) : 0;
}

Ref<Object> optional(clgo_id id) { return id != 0 ? share(*Borrow<>(id)) : nullptr; }

Command command_after(clgo_ids after) {
  Command command;
  command.wants_event = true;
  command.after = resolve<Event>(after);
  return command;
}

uint64_t token_of(void* user_data) { return reinterpret_cast<uintptr_t>(user_data); }

void CL_CALLBACK on_destroy(void* /*object*/, void* user_data) {
  watcher().post(token_of(user_data), CL_SUCCESS, 0, nullptr);
}

void CL_CALLBACK on_event(cl_event /*event*/, cl_int status, void* user_data) {
  watcher().post(token_of(user_data), status < 0 ? CLGO_FAILED : CL_SUCCESS, status, nullptr);
}

void CL_CALLBACK on_error(const char* text, const void* /*data*/, size_t /*size*/,
                          void* user_data) {
  watcher().post(token_of(user_data), CL_SUCCESS, 0, text);
}

}  // namespace
}  // namespace clgo

using namespace clgo;

clgo_result clgo_load() {
  return barrier([](clgo_result& out) {
    driver();
    out.value = entry_count();
  });
}

const char* clgo_entry_name(uint32_t entry) {
  return barrier([&](clgo_result& out) { out.call = entry_point(entry).name; }).call;
}

clgo_result clgo_try_driver(const char* library, char* reason, size_t room) {
  return barrier(
      [&](clgo_result&) { std::snprintf(reason, room, "%s", try_driver(library).c_str()); });
}

clgo_result clgo_call(uint32_t entry, const uint64_t* words, size_t count) {
  return barrier([&](clgo_result& out) { out.value = call(entry, {words, count}); });
}

clgo_result clgo_enqueue(uint32_t entry, const uint64_t* words, size_t count, clgo_ids after,
                         clgo_ids keep) {
  return barrier([&](clgo_result& out) {
    Command command = command_after(after);
    command.keep = resolve(keep);
    out.event = publish(enqueue(entry, {words, count}, command, out.value));
  });
}

clgo_result clgo_info(uint32_t entry, const uint64_t* words, size_t count, void* out, size_t room) {
  return barrier([&](clgo_result& result) {
    const std::vector<char> answer = fetch(entry, {words, count});
    if (!answer.empty() && answer.size() <= room) std::memcpy(out, answer.data(), answer.size());
    result.value = answer.size();
  });
}

clgo_result clgo_adopt(clgo_kind kind, uintptr_t raw, clgo_id parent, int shared) {
  return barrier([&](clgo_result& out) {
    Ref<Object> object = adopt(kind, reinterpret_cast<void*>(raw), optional(parent), shared != 0);
    if (shared != 0) object->lend();
    out.value = publish(std::move(object));
  });
}

clgo_result clgo_share(clgo_id id) {
  return barrier([&](clgo_result& out) { out.value = publish(share(*Borrow<>(id))); });
}

clgo_result clgo_raw(clgo_id id, int lend) {
  return barrier([&](clgo_result& out) {
    const Borrow<> object(id);
    if (lend != 0) object->lend();
    out.value = reinterpret_cast<uintptr_t>(object->raw);
  });
}

clgo_result clgo_keep(clgo_id keeper, clgo_id kept) {
  return barrier([&](clgo_result&) { Borrow<>(keeper)->keep(share(*Borrow<>(kept))); });
}

clgo_result clgo_release(clgo_id id) {
  return barrier([&](clgo_result&) { table::release(id); });
}

clgo_result clgo_check(clgo_id id) {
  return barrier([&](clgo_result&) { Borrow<>(id)->check(); });
}

clgo_result clgo_set_arg(clgo_id kernel, uint32_t index, clgo_arg arg, const char* blob) {
  return barrier([&](clgo_result&) { Borrow<Kernel>(kernel)->set_arg(index, arg, blob); });
}

clgo_result clgo_set_indirect(clgo_id kernel, const clgo_id* blocks, size_t count) {
  return barrier([&](clgo_result&) {
    Borrow<Kernel>(kernel)->set_indirect(resolve({blocks, count}, CLGO_SVM));
  });
}

clgo_result clgo_clone_kernel(clgo_id kernel) {
  return barrier([&](clgo_result& out) { out.value = publish(Borrow<Kernel>(kernel)->clone()); });
}

clgo_result clgo_launch(const clgo_launch_spec* spec, const clgo_arg* args, size_t count,
                        const char* blob, const clgo_id* after, size_t after_count) {
  return barrier([&](clgo_result& out) {
    const Borrow<Queue> queue(spec->queue);
    const Borrow<Kernel> kernel(spec->kernel);
    out.event = publish(kernel->launch(*queue, *spec, args, count, blob, {after, after_count}));
  });
}

clgo_result clgo_await(clgo_id id) {
  return barrier([&](clgo_result& out) {
    const Borrow<> object(id);
    Ref<Event> event;
    if (object->kind == CLGO_QUEUE) {
      event = static_cast<Queue&>(*object).mark();
    } else {
      event = share(*Borrow<Event>(id));
      event->flush();
    }
    if (event == nullptr || event->spin()) {
      object->check();
    } else {
      out.event = publish(std::move(event));
    }
  });
}

clgo_result clgo_status(clgo_id event) {
  return barrier(
      [&](clgo_result& out) { out.value = static_cast<uint32_t>(Borrow<Event>(event)->status()); });
}

clgo_result clgo_set_status(clgo_id user_event, int32_t status) {
  return barrier([&](clgo_result&) { Borrow<Event>(user_event)->set_status(status); });
}

clgo_result clgo_watch(clgo_id event, uint64_t token) {
  return barrier([&](clgo_result&) { watcher().watch(share(*Borrow<Event>(event)), token); });
}

clgo_result clgo_unwatch(uint64_t token) {
  return barrier([&](clgo_result&) { watcher().unwatch(token); });
}

clgo_result clgo_next(clgo_notice* notices, size_t room) {
  return barrier([&](clgo_result& out) { out.value = watcher().next(notices, room); });
}

uintptr_t clgo_callback(clgo_callback_kind kind) {
  switch (kind) {
    case CLGO_ON_DESTROY:
      return reinterpret_cast<uintptr_t>(on_destroy);
    case CLGO_ON_EVENT:
      return reinterpret_cast<uintptr_t>(on_event);
    default:
      return reinterpret_cast<uintptr_t>(on_error);
  }
}

clgo_result clgo_transfer_step(clgo_transfer* transfer, char* host) {
  return barrier([&](clgo_result& out) {
    auto step = Borrow<Queue>(transfer->queue)->staging.step(*transfer, host);
    out.value = step.done ? 1 : 0;
    out.event = publish(std::move(step.wait));
  });
}

clgo_result clgo_copy(char* to, const char* from, size_t size, uint32_t threads) {
  return barrier([&](clgo_result&) { parallel_copy(to, from, size, threads); });
}

clgo_result clgo_host_alloc(clgo_id context, size_t size) {
  return barrier([&](clgo_result& out) {
    Ref<HostBlock> block = make<HostBlock>(share(*Borrow<Context>(context)), size);
    if (block->ready != nullptr) block->ready->flush();
    out.event = publish(block->ready);
    out.value = publish(std::move(block));
  });
}

clgo_result clgo_svm_alloc(clgo_id context, uint64_t flags, size_t size) {
  return barrier([&](clgo_result& out) {
    out.value = publish(make<SvmBlock>(share(*Borrow<Context>(context)), flags, size));
  });
}

clgo_result clgo_svm_free(clgo_id queue, clgo_id block, clgo_ids after) {
  return barrier([&](clgo_result& out) {
    const Borrow<Queue> target(queue);
    Command command = command_after(after);
    command.label = "clEnqueueSVMFree";
    Ref<SvmBlock> svm = share(*Borrow<SvmBlock>(block));
    target->admit(*svm);
    table::release(block);
    out.event = publish(SvmBlock::enqueue_free(std::move(svm), *target, command));
  });
}

uint64_t clgo_pool_class(uint64_t size) { return Pool::size_class(size); }

clgo_result clgo_pool_get(clgo_id queue, uint64_t size, clgo_id fresh) {
  return barrier([&](clgo_result& out) {
    const Borrow<Queue> tenant(queue);
    out.value = publish(tenant->pool->lease(*tenant, size, optional(fresh)));
  });
}

clgo_result clgo_pool_trim(clgo_id context) {
  return barrier([&](clgo_result&) { Borrow<Context>(context)->pool()->trim(); });
}

clgo_result clgo_read_usage(clgo_id context, clgo_usage* usage) {
  return barrier([&](clgo_result&) {
    const Ref<Context> owner = context != 0 ? share(*Borrow<Context>(context)) : nullptr;
    const Usage& counters = owner != nullptr ? owner->usage : process_usage();
    *usage = {counters.bytes, counters.pooled, counters.hits, counters.misses, counters.contexts};
  });
}

uintptr_t clgo_thread() {
  static thread_local char own;
  return reinterpret_cast<uintptr_t>(&own);
}

clgo_result clgo_record(clgo_id context, size_t limit) {
  return barrier(
      [&](clgo_result& out) { out.value = Borrow<Context>(context)->timeline.record(limit); });
}

clgo_result clgo_next_record(clgo_id context, char* label, size_t room) {
  return barrier([&](clgo_result& out) {
    Timeline::Record record = Borrow<Context>(context)->timeline.take();
    std::snprintf(label, room, "%s", record.label.c_str());
    out.value = record.queue;
    out.event = publish(std::move(record.event));
  });
}
