// A context and a queue through the C interface, and a check that a test leaves no reference.
// Suites whose names start with Real need a driver that runs kernels.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "../driver/spy/spy.h"
#include "abi.h"
#include "clgo.hpp"

inline uint64_t ok(clgo_result result) {
  EXPECT_EQ(result.status, CL_SUCCESS) << result.call;
  return result.value;
}

inline uint64_t word(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

inline uint32_t entry(const std::string& name) {
  uint32_t index = 0;
  while (name != clgo_entry_name(index) && index < clgo_load().value) ++index;
  return index;
}

inline clgo_result call(const std::string& name, const std::vector<uint64_t>& words) {
  return clgo_call(entry(name), words.data(), words.size());
}

// Waits as Go does: a spin, then the watcher. Returns the status.
inline cl_int watch_to_end(clgo_id event) {
  static uint64_t token = 0;
  ok(clgo_watch(event, ++token));
  ok(clgo_release(event));
  clgo_notice notice{};
  EXPECT_EQ(ok(clgo_next(&notice, 1)), 1U);
  EXPECT_EQ(notice.token, token);
  return notice.status;
}

inline cl_int wait(clgo_id id) {
  const clgo_result begun = clgo_await(id);
  return begun.event != 0 ? watch_to_end(begun.event) : begun.status;
}

class Core : public testing::Test {
 protected:
  void SetUp() override {
    const auto found = clgo::devices();
    ASSERT_FALSE(found.empty()) << "no OpenCL device";
    device = own(clgo_adopt(CLGO_DEVICE, word(found[0]), 0, 1));
    context = own(call("clCreateContext", {0, 1, word(&device), 0, 0}));
    queue = new_queue();
  }

  void TearDown() override {
    spy_fail("", 0, 0, 0);
    for (const clgo_id id : owned_) clgo_release(id);  // parents first, on purpose
    EXPECT_EQ(spy_references(), 0);
    EXPECT_EQ(spy_violations(), 0);
  }

  clgo_id own(clgo_result created) { return owned_.emplace_back(ok(created)); }
  clgo_id new_queue() { return own(call("clCreateCommandQueue", {context, device, 0})); }
  clgo_id new_buffer(size_t size) { return own(call("clCreateBuffer", {context, 0, size, 0})); }

  clgo_id new_kernel() {
    const char* source =
        "kernel void axpy(global float* x, global float* y, float a, int n) {"
        "  y[get_global_id(0)] += a * x[get_global_id(0)] + n; }";
    const clgo_id program = own(call("clCreateProgramWithSource", {context, 1, word(&source), 0}));
    ok(call("clBuildProgram", {program, 0, 0, 0, 0, 0}));
    return own(call("clCreateKernel", {program, word("axpy")}));
  }

  static clgo_result launch(clgo_id on, clgo_id kernel, clgo_id x, clgo_id y, uint32_t n,
                            const std::vector<clgo_id>& after = {}) {
    constexpr uint64_t kTwo = 0x40000000;  // 2.0f
    const clgo_launch_spec spec{on, kernel, {}, {4}, {4}, 0, 0, 1, 0};
    const clgo_arg args[] = {{CLGO_ARG_OBJECT, 0, x},
                             {CLGO_ARG_OBJECT, 0, y},
                             {CLGO_ARG_WORD, 4, kTwo},
                             {CLGO_ARG_WORD, 4, n}};
    return clgo_launch(&spec, args, 4, nullptr, after.data(), after.size());
  }

  // Runs a transfer to its end. Returns the status.
  template <class T>
  cl_int transfer(clgo_id buffer, size_t offset, std::vector<T>& host, bool write,
                  uint32_t direct = 0) const {
    clgo_transfer t{queue, buffer, offset, host.size() * sizeof(T), 0, 0, write ? 1U : 0U,
                    4,     direct, 0};
    while (true) {
      const clgo_result step = clgo_transfer_step(&t, reinterpret_cast<char*>(host.data()));
      const cl_int status = step.event != 0 ? watch_to_end(step.event) : step.status;
      if (status != CL_SUCCESS || step.value != 0) return status;
    }
  }

  clgo_id device = 0;
  clgo_id context = 0;
  clgo_id queue = 0;

 private:
  std::vector<clgo_id> owned_;
};
