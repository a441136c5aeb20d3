// A kernel and its arguments.
#pragma once

#include <cstring>

#include "queue.hpp"

namespace clgo {

class Kernel final : public Owned<cl_kernel, CLGO_KERNEL> {
 public:
  Kernel(Handle<cl_kernel> handle, Ref<Object> program);

  // Binds the stored arguments, and stops trusting what the driver was last given.
  void lend() override;

  // Stores an argument for CLGO_LAUNCH_STORED, and keeps its object alive.
  void set_arg(uint32_t index, clgo_arg arg, const char* blob);
  void set_indirect(std::vector<Ref<Object>> blocks);
  Ref<Kernel> clone();

  // Binds arguments and enqueues, as one step for other threads.
  Ref<Event> launch(Queue& queue, const clgo_launch_spec& spec, const clgo_arg* args, size_t count,
                    const char* blob, clgo_ids after);

 private:
  struct Stored {
    clgo_arg arg{};
    std::string bytes;
    Ref<Object> object;
  };

  enum class Given : uint8_t { value, pointer, other_object };

  bool is_bound(uint32_t index, const clgo_arg& arg, const char* blob) const {
    const clgo_arg& bound = bound_[index];
    if (bound.kind != arg.kind || bound.size != arg.size) return false;
    if (arg.kind != CLGO_ARG_BYTES) return bound.value == arg.value;
    return std::memcmp(bound_bytes_[index].data(), blob + arg.value, arg.size) == 0;
  }
  void bind(uint32_t index, const clgo_arg& arg, const char* blob, const Object* object);
  bool bind_stored();

  const Driver& cl_ = driver();
  const std::string name_;
  std::mutex mutex_;
  std::vector<Stored> stored_;
  std::vector<Ref<Object>> indirect_;
  // What the driver has, so that a launch sets only what changed. Ids never recur, so an equal id
  // is the same object.
  std::vector<clgo_arg> bound_;
  std::vector<std::string> bound_bytes_;  // of each argument that is longer than a word
  std::vector<Given> given_;  // the kind of each argument that the driver was last given
  bool lent_ = false;
};

}  // namespace clgo
