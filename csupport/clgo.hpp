// clgo for C++: the driver loaded at run time, owning handles, typed queries and one exception.
#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "entry_points.h"
#include "opencl.h"

namespace clgo {

// Statuses of clgo's own, far from those of OpenCL and its extensions.
constexpr cl_int kNoLoader = -20001;     // the ICD loader cannot be opened; call() says why
constexpr cl_int kUnsupported = -20002;  // the loader or the platform lacks the entry point

// A failed call. It allocates nothing, so it can report a lack of memory.
class Error : public std::exception {
 public:
  // call must outlive the error. What detail means depends on the status.
  Error(cl_int status, const char* call, int detail = 0) noexcept;
  cl_int status() const noexcept { return status_; }
  const char* call() const noexcept { return call_; }
  int detail() const noexcept { return detail_; }
  const char* what() const noexcept override { return text_; }

 private:
  cl_int status_;
  const char* call_;
  int detail_;
  char text_[256];
};

// How a kind of handle is retained, released and queried.
template <class T>
struct Traits {
  static constexpr bool counted = false;
};

// One reference to an OpenCL object.
template <class T>
class Handle {
 public:
  Handle() = default;
  // Takes over a reference that the caller owns, such as one from a clCreate call.
  explicit Handle(T raw) noexcept : raw_(raw) {}
  // Adds a reference to an object that the caller does not own, such as one from a query.
  static Handle retain(T raw) {
    if (raw != nullptr) Traits<T>::retain()(raw);
    return Handle(raw);
  }
  Handle(const Handle& other) : Handle(retain(other.raw_)) {}
  Handle(Handle&& other) noexcept : raw_(other.detach()) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Handle() {
    if (raw_ != nullptr) Traits<T>::release(raw_);
  }

  T get() const noexcept { return raw_; }
  // Gives the reference up to the caller.
  T detach() noexcept { return std::exchange(raw_, nullptr); }

 private:
  T raw_ = nullptr;
};

enum class Linkage {
  plain,
  guarded,    // may start the driver's compiler, which replaces the process's signal handlers
  extension,  // has an address for each platform, and none in the loader
};

// While active, notes the process's signal handlers, and at its end puts back those that a
// driver replaced.
class SignalGuard {
 public:
  explicit SignalGuard(bool active) : active_(active) {
    if (active_) enter();
  }
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard() {
    if (active_) leave();
  }

 private:
  static void enter();
  static void leave() noexcept;
  bool active_;
};

struct EntryPoint {
  const char* name;
  int since;
  Linkage linkage;
  void* address;  // null if the loader lacks it
};

template <class Function>
struct Entry;

// An OpenCL function that throws Error when it fails. The caller leaves out errcode_ret, and gets
// a new object as a Handle.
template <class R, class... Params>
struct Entry<R(CL_API_CALL*)(Params...)> : EntryPoint {
  R unchecked(Params... args) const {
    return reinterpret_cast<R(CL_API_CALL*)(Params...)>(address)(args...);
  }

  template <class... Args>
  auto operator()(Args... args) const {
    if (address == nullptr) throw Error(kUnsupported, name);
    const SignalGuard guard(linkage == Linkage::guarded);
    if constexpr (std::is_same_v<R, cl_int>) {
      check(unchecked(args...));
    } else if constexpr (sizeof...(Args) == sizeof...(Params)) {
      return unchecked(args...);
    } else {
      cl_int status = CL_SUCCESS;
      std::conditional_t<Traits<R>::counted, Handle<R>, R> result(unchecked(args..., &status));
      check(status);
      return result;
    }
  }

 private:
  void check(cl_int status) const {
    if (status != CL_SUCCESS) throw Error(status, name);
  }
};

struct Driver {
#define CLGO_MEMBER(name, since, linkage) \
  Entry<decltype(&::name)> name{{#name, since, Linkage::linkage, nullptr}};
  CLGO_ENTRY_POINTS(CLGO_MEMBER)
#undef CLGO_MEMBER
};

// Opens the ICD loader on first use. Throws Error with kNoLoader if there is none.
// Compare an entry's since with version() before calling one that is newer than OpenCL 1.2.
const Driver& driver();

template <>
struct Traits<cl_platform_id> {
  static constexpr bool counted = false;
  static const auto& info() { return driver().clGetPlatformInfo; }
};

#define CLGO_TRAITS(type, Name)                                                         \
  template <>                                                                           \
  struct Traits<type> {                                                                 \
    static constexpr bool counted = true;                                               \
    static const auto& retain() { return driver().clRetain##Name; }                     \
    static void release(type raw) noexcept { driver().clRelease##Name.unchecked(raw); } \
    static const auto& info() { return driver().clGet##Name##Info; }                    \
  };
CLGO_TRAITS(cl_device_id, Device)
CLGO_TRAITS(cl_context, Context)
CLGO_TRAITS(cl_command_queue, CommandQueue)
CLGO_TRAITS(cl_mem, MemObject)
CLGO_TRAITS(cl_sampler, Sampler)
CLGO_TRAITS(cl_program, Program)
CLGO_TRAITS(cl_kernel, Kernel)
CLGO_TRAITS(cl_event, Event)
#undef CLGO_TRAITS

// Runs any clGet…Info function, given the arguments before its size and value. T is a plain
// value, a std::string or a std::vector:
//
//   query<std::string>(driver().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG)
template <class T, class Getter, class... Args>
T query(const Getter& get, Args... args) {
  T value{};
  if constexpr (std::is_trivially_copyable_v<T>) {
    get(args..., sizeof(T), &value, nullptr);
  } else {
    constexpr size_t element = sizeof(typename T::value_type);
    size_t size = 0;
    get(args..., size_t{0}, nullptr, &size);
    value.resize((size + element - 1) / element);
    if (size != 0) get(args..., size, value.data(), nullptr);
    if constexpr (std::is_same_v<T, std::string>) value.erase(value.find_last_not_of('\0') + 1);
  }
  return value;
}

// An object's own property: info<std::string>(device, CL_DEVICE_NAME).
template <class T, class Raw>
T info(Raw object, cl_uint param) {
  return query<T>(Traits<Raw>::info(), object, param);
}

template <class T, class Raw>
T info(const Handle<Raw>& object, cl_uint param) {
  return info<T>(object.get(), param);
}

// The installed platforms; empty if there is no driver.
std::vector<cl_platform_id> platforms();

// The devices of one type on every platform that answers; empty if none matches.
std::vector<cl_device_id> devices(cl_device_type type = CL_DEVICE_TYPE_ALL);

// A platform's OpenCL version, with 12 for 1.2.
int version(cl_platform_id platform);

}  // namespace clgo
