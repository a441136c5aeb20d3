#include "spy.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "call.hpp"

namespace spy {
namespace {

struct State {
  std::recursive_mutex turn;
  std::mutex mutex;
  std::map<std::string_view, int64_t> calls;
  std::map<std::string_view, std::vector<uint64_t>> arguments;
  std::map<uint64_t, int64_t> references;
  std::set<uint64_t> unset;    // user events
  std::set<uint64_t> awaited;  // those of them in a wait list
  int64_t violations = 0;
  std::string fail_name;
  int64_t fail_skip = 0;
  int64_t fail_count = 0;
  cl_int fail_status = CL_SUCCESS;
  const char* failed = "";
};

State& state() {
  static auto* const instance = new State;
  return *instance;
}

bool starts(const Call& call, std::string_view prefix) { return call.name.rfind(prefix, 0) == 0; }
bool releases(const Call& call) { return starts(call, "clRelease") || call.name == "clSVMFree"; }

void log_first(const Call& call) {
  const char* path = std::getenv("SPY_LOG");
  if (FILE* log = path != nullptr ? std::fopen(path, "a") : nullptr) {
    std::fprintf(log, "%s\n", call.name.data());
    std::fclose(log);
  }
}

// Counts a call. Returns the status to fail it with, or CL_SUCCESS.
cl_int begin(const Call& call) {
  State& s = state();
  const std::lock_guard lock(s.mutex);
  ++s.calls[""];
  if (s.calls[call.name]++ == 0) log_first(call);
  s.arguments[call.name].assign(call.words, call.words + call.count);
  if (starts(call, "clRelease") && call.name != "clReleaseDevice") {
    if (--s.references[call.words[0]] < 0) ++s.violations;
    if (s.references[call.words[0]] <= 0) s.references.erase(call.words[0]);
    if (call.name != "clReleaseEvent" && !s.awaited.empty()) ++s.violations;
  }
  if (s.fail_count == 0 || !(s.fail_name.empty() || s.fail_name == call.name)) return CL_SUCCESS;
  if (s.fail_skip-- > 0) return CL_SUCCESS;
  --s.fail_count;
  s.failed = call.name.data();
  return s.fail_status;
}

// Notes the references that a call has made, and the user events that it has touched.
void end(const Call& call, uint64_t made, size_t event_index) {
  State& s = state();
  const std::lock_guard lock(s.mutex);
  if (made != 0) ++s.references[made];
  if (call.name == "clCreateUserEvent") s.unset.insert(made);
  if (starts(call, "clRetain") && call.name != "clRetainDevice") ++s.references[call.words[0]];
  if (call.name == "clSetUserEventStatus") {
    s.unset.erase(call.words[0]);
    s.awaited.erase(call.words[0]);
  }
  for (size_t i = 0; call.name == "clCreateKernelsInProgram" && i < call.words[1]; ++i) {
    ++s.references[call.arg<uint64_t*>(2)[i]];
  }
  if (!starts(call, "clEnqueue")) return;
  if (call.words[event_index] != 0) ++s.references[*call.arg<uint64_t*>(event_index)];
  for (size_t i = 0; i < call.words[event_index - 2]; ++i) {
    const uint64_t event = call.arg<uint64_t*>(event_index - 1)[i];
    if (s.unset.count(event) != 0) s.awaited.insert(event);
  }
}

template <auto Member, class Function>
struct Hook;

template <auto Member, class R, class... Params>
struct Hook<Member, R (*)(Params...)> {
  static constexpr size_t kLast = sizeof...(Params) - 1;
  static constexpr bool kErrcode =
      std::is_same_v<std::tuple_element_t<kLast, std::tuple<Params...>>, cl_int*>;

  static uint64_t forward(Params... args) {
    if constexpr (std::is_void_v<R>) {
      return (real().*Member).unchecked(args...), 0;
    } else {
      return (uint64_t)(real().*Member).unchecked(args...);
    }
  }

  static R run(Params... args) {
    const uint64_t words[] = {(uint64_t)args...};
    const Call call{(real().*Member).name, words, sizeof...(Params)};
    if ((real().*Member).since > 12 && pretends("1.2")) {
      std::fprintf(stderr, "spy: %s was called on an OpenCL 1.2 platform\n", call.name.data());
      std::abort();
    }
    cl_int* errcode = kErrcode ? call.arg<cl_int*>(kLast) : nullptr;
    if (errcode != nullptr) *errcode = CL_SUCCESS;
    if (const cl_int failure = begin(call); failure != CL_SUCCESS) {
      if (releases(call)) forward(args...);
      if (errcode != nullptr) *errcode = failure;
      return (R)(intptr_t)(std::is_same_v<R, cl_int> ? failure : 0);
    }
    std::unique_lock turn(state().turn, std::defer_lock);
    if (pretends("serial")) turn.lock();
    const auto pretended = pretend(call);
    const uint64_t result = pretended ? *pretended : forward(args...);
    if (std::is_same_v<R, cl_int> ? (cl_int)result == CL_SUCCESS : result != 0) {
      end(call, clgo::Traits<R>::counted ? result : 0, kErrcode ? kLast - 1 : kLast);
    }
    return (R)result;
  }
};

}  // namespace

const clgo::Driver& real() {
  static const clgo::Driver driver = [] {
    clgo::Driver loader;
    void* library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
#define SPY_RESOLVE(name, since, linkage) loader.name.address = dlsym(library, #name);
    CLGO_ENTRY_POINTS(SPY_RESOLVE)
    return loader;
  }();
  return driver;
}

}  // namespace spy

// Each entry point is an indirect function that resolves to its hook, which saves spelling out its
// parameters. A resolver can run before a sanitizer has started.
#define SPY_EXPORT(name, since, linkage)                                                   \
  extern "C" __attribute__((                                                               \
      no_sanitize("address", "thread", "undefined"))) decltype(&::name) resolve_##name() { \
    return spy::Hook<&clgo::Driver::name, decltype(&::name)>::run;                         \
  }                                                                                        \
  extern "C" decltype(::name) name __attribute__((ifunc("resolve_" #name)));
CLGO_ENTRY_POINTS(SPY_EXPORT)

using spy::state;

int64_t spy_calls(const char* name) {
  const std::lock_guard lock(state().mutex);
  const auto found = state().calls.find(name);
  return found == state().calls.end() ? 0 : found->second;
}

const char* spy_called(int index) {
  const std::lock_guard lock(state().mutex);
  const auto& called = state().arguments;
  return index < static_cast<int>(called.size()) ? std::next(called.begin(), index)->first.data()
                                                 : nullptr;
}

uint64_t spy_argument(const char* name, int index) {
  const std::lock_guard lock(state().mutex);
  return state().arguments.at(name).at(index);
}

int64_t spy_references() {
  const std::lock_guard lock(state().mutex);
  int64_t total = 0;
  for (const auto& [handle, count] : state().references) total += count;
  return total;
}

int64_t spy_violations() {
  const std::lock_guard lock(state().mutex);
  return state().violations;
}

void spy_fail(const char* name, int64_t skip, int64_t count, int32_t status) {
  const std::lock_guard lock(state().mutex);
  state().fail_name = name;
  state().fail_skip = skip;
  state().fail_count = count;
  state().fail_status = status;
  state().failed = "";
}

void spy_report_error(const char* text) {
  using Callback = void (*)(const char*, const void*, size_t, void*);
  reinterpret_cast<Callback>(spy_argument("clCreateContext", 3))(
      text, nullptr, 0, reinterpret_cast<void*>(spy_argument("clCreateContext", 4)));
}

const char* spy_failed() {
  const std::lock_guard lock(state().mutex);
  return state().failed;
}
