#include "kernel.hpp"

namespace clgo {
namespace {

// The borrows of a launch's arguments. Unlike an array of Borrow, it costs nothing when unused.
class Borrows {
 public:
  Borrows() {}  // NOLINT(modernize-use-equals-default): that would clear the array
  Borrows(const Borrows&) = delete;
  Borrows& operator=(const Borrows&) = delete;
  ~Borrows() {
    for (size_t i = 0; i < count_; ++i) table::give_back(slots_[i]);
  }

  [[gnu::always_inline]] Object* open(clgo_id id) {
    if (count_ == kRoom) return open_more(id);
    const table::Loan loan = table::borrow(id, CLGO_ANY_KIND);
    slots_[count_++] = loan.slot;
    return loan.object;
  }

 private:
  Object* open_more(clgo_id id) { return more_.emplace_back(share(*Borrow<>(id))).get(); }

  static constexpr size_t kRoom = 32;
  table::Slot* slots_[kRoom];
  size_t count_ = 0;
  std::vector<Ref<Object>> more_;
};

}  // namespace

Kernel::Kernel(Handle<cl_kernel> handle, Ref<Object> program)
    : Owned(std::move(handle), std::move(program)),
      name_(info<std::string>(get(), CL_KERNEL_FUNCTION_NAME)),
      stored_(info<cl_uint>(get(), CL_KERNEL_NUM_ARGS)),
      bound_(stored_.size()),
      bound_bytes_(stored_.size()),
      given_(stored_.size()) {}

void Kernel::bind(uint32_t index, const clgo_arg& arg, const char* blob, const Object* object) {
  bound_[index].kind = CLGO_ARG_UNSET;
  switch (arg.kind) {
    case CLGO_ARG_WORD:
      cl_.clSetKernelArg(get(), index, arg.size, &arg.value);
      break;
    case CLGO_ARG_BYTES:
      cl_.clSetKernelArg(get(), index, arg.size, blob + arg.value);
      break;
    case CLGO_ARG_LOCAL:
      cl_.clSetKernelArg(get(), index, arg.value, nullptr);
      break;
    case CLGO_ARG_NULL:
      cl_.clSetKernelArg(get(), index, sizeof(cl_mem), nullptr);
      break;
    case CLGO_ARG_OBJECT:
      if (object->kind == CLGO_SVM) {
        cl_.clSetKernelArgSVMPointer(get(), index, object->raw);
      } else {
        cl_.clSetKernelArg(get(), index, sizeof object->raw, &object->raw);
      }
      break;
    default:
      throw Error(CL_INVALID_ARG_VALUE, "clSetKernelArg");
  }
  if (arg.kind == CLGO_ARG_BYTES) bound_bytes_[index].assign(blob + arg.value, arg.size);
  if (!lent_) bound_[index] = arg;
  given_[index] = Given::value;
  if (object != nullptr) given_[index] = object->is_pointer ? Given::pointer : Given::other_object;
}

// An argument that only a launch has set may name an object that is gone. A pointer is made null.
// Nothing else can be: null is no image or sampler, and some drivers read through it.
// Returns whether the driver is left with stored objects alone.
bool Kernel::bind_stored() {
  bool clean = true;
  for (uint32_t i = 0; i < stored_.size(); ++i) {
    const Stored& stored = stored_[i];
    if (stored.arg.kind != CLGO_ARG_UNSET) {
      bind(i, stored.arg, stored.bytes.data(), stored.object.get());
    } else if (given_[i] == Given::pointer) {
      bind(i, {CLGO_ARG_NULL, 0, 0}, nullptr, nullptr);
    } else if (given_[i] == Given::other_object) {
      clean = false;
    }
  }
  return clean;
}

void Kernel::lend() {
  const std::lock_guard lock(mutex_);
  bind_stored();
  lent_ = true;
  bound_.assign(bound_.size(), {});
}

void Kernel::set_arg(uint32_t index, clgo_arg arg, const char* blob) {
  if (index >= stored_.size()) throw Error(CL_INVALID_ARG_INDEX, "clSetKernelArg");
  Stored next;  // ends up with the old argument, and goes after the lock
  if (arg.kind == CLGO_ARG_OBJECT) {
    next.object = share(*Borrow<>(arg.value));
    require_peer(*next.object);
  } else if (arg.kind == CLGO_ARG_BYTES) {
    next.bytes.assign(blob + std::exchange(arg.value, 0), arg.size);
  }
  next.arg = arg;
  const std::lock_guard lock(mutex_);
  context->attempt([&] { bind(index, arg, next.bytes.data(), next.object.get()); });
  std::swap(stored_[index], next);
}

void Kernel::set_indirect(std::vector<Ref<Object>> blocks) {
  require(cl_.clSetKernelExecInfo);
  std::vector<void*> pointers;
  for (const Ref<Object>& block : blocks) {
    require_peer(*block);
    pointers.push_back(block->raw);
  }
  const std::lock_guard lock(mutex_);
  cl_.clSetKernelExecInfo(get(), CL_KERNEL_EXEC_INFO_SVM_PTRS, pointers.size() * sizeof(void*),
                          pointers.data());
  indirect_.swap(blocks);
}

Ref<Kernel> Kernel::clone() {
  const std::lock_guard lock(mutex_);
  // The stored arguments are all the state there is, so a new kernel serves as well as a clone.
  const bool can_clone =
      bind_stored() && version >= cl_.clCloneKernel.since && cl_.clCloneKernel.address != nullptr;
  Ref<Kernel> copy = make<Kernel>(
      can_clone ? cl_.clCloneKernel(get())
                : cl_.clCreateKernel(info<cl_program>(get(), CL_KERNEL_PROGRAM), name_.c_str()),
      parent);
  copy->stored_ = stored_;
  if (!indirect_.empty()) copy->set_indirect(indirect_);
  return copy;
}

Ref<Event> Kernel::launch(Queue& queue, const clgo_launch_spec& spec, const clgo_arg* args,
                          size_t count, const char* blob, clgo_ids after) {
  const bool use_stored = (spec.flags & CLGO_LAUNCH_STORED) != 0;
  if (count != (use_stored ? 0 : stored_.size())) throw Error(CL_INVALID_KERNEL_ARGS, "launch");
  if (spec.rank < 1 || spec.rank > 3) throw Error(CL_INVALID_WORK_DIMENSION, "launch");
  queue.require_peer(*this);
  Command command;
  command.label = (spec.flags & CLGO_LAUNCH_LABEL) != 0 ? blob + spec.label : name_.c_str();
  command.wants_event = (spec.flags & CLGO_LAUNCH_EVENT) != 0;
  if (after.count != 0) command.after = resolve<Event>(after);
  Borrows borrows;  // goes after the lock: it may hold an object's last reference

  const std::lock_guard lock(mutex_);
  if (!indirect_.empty()) command.keep = indirect_;
  uint64_t local_room = spec.local_room;
  const auto pass = [&](uint32_t index, const clgo_arg& arg, const char* bytes, Object* object)
      __attribute__((always_inline)) {
    if (arg.kind == CLGO_ARG_OBJECT) {
      queue.admit(*object);
      if (object->kind == CLGO_SVM) command.keep.push_back(share(*object));
    } else if (arg.kind == CLGO_ARG_LOCAL) {
      // PoCL aborts on too much local memory.
      if (arg.value > local_room) throw Error(CLGO_LOCAL_MEMORY, "launch");
      local_room -= arg.value;
    } else if (arg.kind == CLGO_ARG_UNSET) {
      throw Error(CLGO_UNSET_ARG, "launch", static_cast<int>(index));
    }
    if (!is_bound(index, arg, bytes)) bind(index, arg, bytes, object);
  };
  context->attempt([&] {
    for (uint32_t i = 0; i < count; ++i) {
      const clgo_arg& arg = args[i];
      if (arg.kind == CLGO_ARG_WORD) {
        if (!is_bound(i, arg, blob)) bind(i, arg, blob, nullptr);
      } else {
        pass(i, arg, blob, arg.kind == CLGO_ARG_OBJECT ? borrows.open(arg.value) : nullptr);
      }
    }
    for (uint32_t i = 0; use_stored && i < stored_.size(); ++i) {
      pass(i, stored_[i].arg, stored_[i].bytes.data(), stored_[i].object.get());
    }
  });
  return queue.submit(command, [&](cl_uint waits, const cl_event* list, cl_event* event) {
    const bool offset = (spec.offset[0] | spec.offset[1] | spec.offset[2]) != 0;
    cl_.clEnqueueNDRangeKernel(queue.get(), get(), spec.rank, offset ? spec.offset : nullptr,
                               spec.global, spec.group[0] != 0 ? spec.group : nullptr, waits, list,
                               event);
  });
}

}  // namespace clgo
