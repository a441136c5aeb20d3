#include "dispatch.hpp"

#include <iterator>

namespace clgo {
namespace {

constexpr size_t kMaxParams = 14;

template <class T>
constexpr clgo_kind kind_of = std::is_same_v<T, cl_platform_id>     ? CLGO_PLATFORM
                              : std::is_same_v<T, cl_device_id>     ? CLGO_DEVICE
                              : std::is_same_v<T, cl_context>       ? CLGO_CONTEXT
                              : std::is_same_v<T, cl_command_queue> ? CLGO_QUEUE
                              : std::is_same_v<T, cl_mem>           ? CLGO_MEMORY
                              : std::is_same_v<T, cl_sampler>       ? CLGO_SAMPLER
                              : std::is_same_v<T, cl_program>       ? CLGO_PROGRAM
                              : std::is_same_v<T, cl_kernel>        ? CLGO_KERNEL
                              : std::is_same_v<T, cl_event>         ? CLGO_EVENT
                                                                    : CLGO_ANY_KIND;

// A list's length is always the parameter before it.
enum class Role : uint8_t { plain, handle, list, status };

struct Param {
  Role role;
  clgo_kind kind;
};

template <class T>
constexpr Param describe() {
  using Pointee = std::remove_pointer_t<T>;
  constexpr clgo_kind element = kind_of<std::remove_const_t<Pointee>>;
  if (kind_of<T> != CLGO_ANY_KIND) return {Role::handle, kind_of<T>};
  if (std::is_const_v<Pointee> && element != CLGO_ANY_KIND) return {Role::list, element};
  return {std::is_same_v<T, cl_int*> ? Role::status : Role::plain, CLGO_ANY_KIND};
}

template <class T>
T from_word(uint64_t word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(static_cast<uintptr_t>(word));
  } else {
    return static_cast<T>(word);
  }
}

uint64_t to_word(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

struct Signature {
  Param params[kMaxParams];
  size_t count;
  bool returns_status;
  clgo_kind returns_kind;
  uint64_t (*invoke)(void* function, const uint64_t* words);
};

template <class Function>
struct SignatureOf;

template <class R, class... Params>
struct SignatureOf<R(CL_API_CALL*)(Params...)> {
  template <size_t... I>
  static R apply(void* function, const uint64_t* words, std::index_sequence<I...> /*unused*/) {
    return reinterpret_cast<R(CL_API_CALL*)(Params...)>(function)(from_word<Params>(words[I])...);
  }

  static uint64_t invoke(void* function, const uint64_t* words) {
    constexpr std::index_sequence_for<Params...> indices;
    if constexpr (std::is_void_v<R>) {
      apply(function, words, indices);
      return 0;
    } else if constexpr (std::is_pointer_v<R>) {
      return to_word(apply(function, words, indices));
    } else {
      return static_cast<uint32_t>(apply(function, words, indices));
    }
  }

  static constexpr Signature value{
      {describe<Params>()...}, sizeof...(Params), std::is_same_v<R, cl_int>, kind_of<R>, invoke};
};

struct Row {
  size_t offset;  // of the EntryPoint in Driver
  const Signature* signature;
};

constexpr Row kRows[] = {
#define CLGO_ROW(name, since, linkage) \
  {offsetof(Driver, name), &SignatureOf<decltype(&::name)>::value},
    CLGO_ENTRY_POINTS(CLGO_ROW)
#undef CLGO_ROW
};

// One call in the making. It holds the objects that its words name.
class Call {
 public:
  // The words cover all parameters but errcode_ret and the supplied ones before it.
  Call(uint32_t entry, Words given, size_t supplied)
      : entry_(entry_point(entry)), signature_(*kRows[entry].signature), given_(given.count) {
    has_status_param_ = signature_.params[signature_.count - 1].role == Role::status;
    if (given.count + supplied + (has_status_param_ ? 1 : 0) != signature_.count) {
      throw Error(CLGO_INTERNAL, entry_.name);
    }
    for (size_t i = 0; i < given.count; ++i) words_[i] = translate(given, i);
    if (!objects.empty()) objects[0]->require(entry_);
  }

  // Calls the driver with three words that follow the given ones, if it takes them.
  uint64_t run(uint64_t a = 0, uint64_t b = 0, uint64_t c = 0) {
    cl_int status = CL_SUCCESS;
    words_[given_] = a;
    words_[given_ + 1] = b;
    words_[given_ + 2] = c;
    if (has_status_param_) words_[signature_.count - 1] = to_word(&status);
    void* function = address();
    const SignalGuard guard(entry_.linkage == Linkage::guarded);
    const uint64_t returned = signature_.invoke(function, words_);
    if (signature_.returns_status) status = static_cast<cl_int>(returned);
    // A failed link can still return a program, which holds the log.
    const bool has_log = status == CL_LINK_PROGRAM_FAILURE && returns_object() && returned != 0;
    if (status != CL_SUCCESS && !has_log) throw Error(status, entry_.name);
    return returned;
  }

  // Runs work, which calls the driver, under the eye of the call's context if it has one.
  template <class Work>
  auto attempt(Work work) const {
    Context* context = objects.empty() ? nullptr : objects[0]->context;
    return context != nullptr ? context->attempt(work) : work();
  }

  bool returns_object() const { return signature_.returns_kind != CLGO_ANY_KIND; }

  Ref<Object> adopt_result(uint64_t raw) const {
    return adopt(signature_.returns_kind, from_word<void*>(raw),
                 objects.empty() ? nullptr : objects[0], false);
  }

  std::vector<Ref<Object>> objects;

 private:
  void* hold(clgo_id id, clgo_kind kind) {
    objects.push_back(share(*Borrow<>(id, kind)));
    objects[0]->require_peer(*objects.back());
    return objects.back()->raw;
  }

  uint64_t translate(Words given, size_t i) {
    const Param param = signature_.params[i];
    const uint64_t word = given.words[i];
    if (word == 0) return 0;
    if (param.role == Role::handle) return to_word(hold(word, param.kind));
    if (param.role != Role::list) return word;
    for (size_t n = 0; n < given.words[i - 1]; ++n) {
      lists_[i].push_back(hold(from_word<const clgo_id*>(word)[n], param.kind));
    }
    return to_word(lists_[i].data());
  }

  void* address() const {
    void* function = entry_.address;
    if (entry_.linkage == Linkage::extension && !objects.empty()) {
      function =
          driver().clGetExtensionFunctionAddressForPlatform(objects[0]->platform, entry_.name);
    }
    if (function == nullptr) throw Error(kUnsupported, entry_.name);
    return function;
  }

  const EntryPoint& entry_;
  const Signature& signature_;
  const size_t given_;
  bool has_status_param_ = false;
  uint64_t words_[kMaxParams + 3] = {};
  std::vector<void*> lists_[kMaxParams];
};

}  // namespace

uint32_t entry_count() { return std::size(kRows); }

const EntryPoint& entry_point(uint32_t entry) {
  if (entry >= entry_count()) throw Error(CLGO_INTERNAL, "an unknown entry point");
  const auto* base = reinterpret_cast<const char*>(&driver());
  return *reinterpret_cast<const EntryPoint*>(base + kRows[entry].offset);
}

uint64_t call(uint32_t entry, Words words) {
  Call call(entry, words, 0);
  return call.attempt([&] {
    const uint64_t returned = call.run();
    return call.returns_object() ? table::insert(call.adopt_result(returned)) : returned;
  });
}

Ref<Event> enqueue(uint32_t entry, Words words, Command& command, uint64_t& returned) {
  Call call(entry, words, 3);
  if (call.objects.empty() || call.objects[0]->kind != CLGO_QUEUE) {
    throw Error(CLGO_STALE, "enqueue", CLGO_QUEUE);
  }
  auto& queue = static_cast<Queue&>(*call.objects[0]);
  for (const Ref<Object>& object : call.objects) queue.admit(*object);
  for (const Ref<Object>& object : command.keep) queue.admit(*object);
  const EntryPoint& called = entry_point(entry);
  command.label = called.name;
  command.barrier = &called == &driver().clEnqueueBarrierWithWaitList;
  const bool marker = &called == &driver().clEnqueueMarkerWithWaitList;
  command.after_all = (marker || command.barrier) && command.after.empty();
  return queue.submit(command, [&](cl_uint count, const cl_event* list, cl_event* event) {
    returned = call.run(count, to_word(list), to_word(event));
  });
}

std::vector<char> fetch(uint32_t entry, Words words) {
  Call call(entry, words, 3);
  return query<std::vector<char>>([&](size_t size, void* value, size_t* size_out) {
    call.run(size, to_word(value), to_word(size_out));
  });
}

}  // namespace clgo
