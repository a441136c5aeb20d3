// Making and ending objects of every kind.
#include "kernel.hpp"
#include "memory.hpp"
#include "pool.hpp"
#include "queue.hpp"

namespace clgo {
namespace {

class Platform final : public Object {
 public:
  explicit Platform(cl_platform_id id) : Object(CLGO_PLATFORM, id, nullptr) { set_platform(id); }
};

class Device final : public Owned<cl_device_id, CLGO_DEVICE> {
 public:
  Device(Handle<cl_device_id> handle, Ref<Object> parent)
      : Owned(std::move(handle), std::move(parent)) {
    set_platform(info<cl_platform_id>(get(), CL_DEVICE_PLATFORM));
  }
};

// A device of an OpenCL 1.1 platform, which has no calls to retain or release one.
class OldDevice final : public Object {
 public:
  OldDevice(void* raw, Ref<Object> parent) : Object(CLGO_DEVICE, raw, std::move(parent)) {}
};

template <class T>
Handle<T> take(void* raw, bool shared) {
  return shared ? Handle<T>::retain(static_cast<T>(raw)) : Handle<T>(static_cast<T>(raw));
}

// Wrong arguments and failed builds say nothing about the device. NVIDIA's driver reports a fault
// as an invalid queue or context, as a lack of resources, or with a status of its own.
bool may_be_loss(cl_int status) {
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_RESOURCES:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_DEVICE:
    case CL_INVALID_CONTEXT:
    case CL_INVALID_COMMAND_QUEUE:
      return true;
    default:
      return status < CL_MAX_SIZE_RESTRICTION_EXCEEDED && status > CLGO_NO_LOADER;
  }
}

std::mutex kept_mutex;

}  // namespace

Object::Object(clgo_kind kind, void* raw, Ref<Object> parent)
    : kind(kind), raw(raw), parent(std::move(parent)) {
  if (this->parent == nullptr) return;
  context = this->parent->context;
  platform = this->parent->platform;
  version = this->parent->version;
  tenant = this->parent->tenant;
}

void Object::set_platform(cl_platform_id id) {
  platform = id;
  version = clgo::version(id);
}

void Object::require_compatible(const Object& other) const {
  const bool both = context != nullptr && other.context != nullptr;
  if (platform != other.platform || (both && context->raw != other.context->raw)) {
    throw Error(CLGO_FOREIGN, "borrow", other.kind);
  }
}

void Object::keep(Ref<Object> other) {
  const std::lock_guard lock(kept_mutex);
  if (tenant == nullptr && other->tenant != nullptr) tenant = other->tenant;
  kept_.push_back(std::move(other));
}

void Object::check() {
  if (context != nullptr) context->check();
}

void dispose(Object* object) noexcept {
  if (object->kind != CLGO_EVENT && object->context != nullptr &&
      object->context->gates.any_awaited()) {
    // The object may be the last owner of the gates.
    const Ref<Object> parent = object->parent;
    object->context->gates.delete_later(object);
  } else {
    delete object;
  }
}

Ref<Object> adopt(clgo_kind kind, void* raw, const Ref<Object>& parent, bool shared) {
  const bool needs_context = kind > CLGO_CONTEXT;
  if (raw == nullptr || (needs_context && (parent == nullptr || parent->context == nullptr))) {
    throw Error(CL_INVALID_VALUE, "adopt");
  }
  switch (kind) {
    case CLGO_PLATFORM:
      return make<Platform>(static_cast<cl_platform_id>(raw));
    case CLGO_DEVICE:
      if (parent != nullptr && parent->version < 12) return make<OldDevice>(raw, parent);
      return make<Device>(take<cl_device_id>(raw, shared), parent);
    case CLGO_CONTEXT:
      return make<Context>(take<cl_context>(raw, shared));
    case CLGO_QUEUE:
      return make<Queue>(take<cl_command_queue>(raw, shared), parent);
    case CLGO_MEMORY:
      return make<Memory>(take<cl_mem>(raw, shared), parent);
    case CLGO_SAMPLER:
      return make<Owned<cl_sampler, CLGO_SAMPLER>>(take<cl_sampler>(raw, shared), parent);
    case CLGO_PROGRAM:
      return make<Owned<cl_program, CLGO_PROGRAM>>(take<cl_program>(raw, shared), parent);
    case CLGO_KERNEL:
      return make<Kernel>(take<cl_kernel>(raw, shared), parent);
    case CLGO_EVENT:
      // Only user events are made outside a queue. Whoever shares an event sets it too.
      return make<Event>(take<cl_event>(raw, shared), parent, !shared);
    default:
      throw Error(CL_INVALID_VALUE, "adopt");
  }
}

Usage& process_usage() {
  static Usage usage;
  return usage;
}

Context::Context(Handle<cl_context> handle) : Owned(std::move(handle), nullptr) {
  context = this;
  const auto devices = info<std::vector<cl_device_id>>(get(), CL_CONTEXT_DEVICES);
  if (devices.empty()) throw Error(CL_DEVICE_NOT_FOUND, "clGetContextInfo");
  set_platform(info<cl_platform_id>(devices[0], CL_DEVICE_PLATFORM));
  for (cl_device_id device : devices) {
    unified = unified && info<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
  }
  const auto driver_name = info<std::string>(platform, CL_PLATFORM_NAME);
  spins_in_waits = driver_name.rfind("NVIDIA", 0) == 0;
  fails_only_in_order = driver_name == "Intel(R) OpenCL";
  empty_queue_ = driver().clCreateCommandQueue(get(), devices[0], 0U);
  if (!unified) pinning_queue_ = driver().clCreateCommandQueue(get(), devices[0], 0U);
  count(&Usage::contexts, 1);
}

void Context::diagnose(cl_int status) noexcept {
  if (!may_be_loss(status) || lost() != CL_SUCCESS) return;
  const Driver& cl = driver();
  constexpr int kTries = 3;
  for (int i = 0; i < kTries; ++i) {
    if (cl.clFlush.unchecked(empty_queue_.get()) == CL_SUCCESS &&
        cl.clFinish.unchecked(empty_queue_.get()) == CL_SUCCESS) {
      return;
    }
  }
  lose(status);
}

Ref<Pool> Context::pool() {
  const std::lock_guard lock(pool_mutex_);
  Ref<Pool> pool = pool_.lock();
  if (pool == nullptr) pool_ = pool = std::make_shared<Pool>();
  return pool;
}

}  // namespace clgo
