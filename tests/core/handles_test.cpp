#include <thread>

#include "fixture.hpp"

using Handles = Core;

TEST_F(Handles, StaleIdsAreErrorsEvenWhenTheSlotIsReused) {
  const clgo_id old = new_buffer(16);
  ok(clgo_release(old));
  const clgo_id fresh = new_buffer(16);
  ASSERT_EQ(static_cast<uint32_t>(old), static_cast<uint32_t>(fresh));
  EXPECT_EQ(clgo_raw(old, 0).status, CLGO_STALE);
  EXPECT_EQ(clgo_release(old).status, CLGO_STALE);
  EXPECT_NE(ok(clgo_raw(fresh, 0)), 0U);
  for (const clgo_id invented : {clgo_id{0}, ~clgo_id{0}, fresh + 4000}) {
    EXPECT_EQ(clgo_check(invented).status, CLGO_STALE);
  }
}

TEST_F(Handles, AnIdOfAnotherKindNeverReachesTheDriver) {
  const int64_t flushes = spy_calls("clFlush");
  const clgo_result result = call("clFlush", {context});
  EXPECT_EQ(result.status, CLGO_STALE);
  EXPECT_EQ(result.detail, CLGO_QUEUE);
  EXPECT_EQ(spy_calls("clFlush"), flushes);
}

TEST_F(Handles, ObjectsOfTwoContextsDoNotMix) {
  const clgo_id other = own(call("clCreateContext", {0, 1, word(&device), 0, 0}));
  const clgo_id foreign = own(call("clCreateBuffer", {other, 0, 16, 0}));
  EXPECT_EQ(launch(queue, new_kernel(), foreign, foreign, 0).status, CLGO_FOREIGN);
}

TEST_F(Handles, AStoredArgumentOutlivesItsRelease) {
  const clgo_id kernel = new_kernel();
  const clgo_id buffer = new_buffer(16);
  ok(clgo_set_arg(kernel, 0, {CLGO_ARG_OBJECT, 0, buffer}, nullptr));
  const int64_t releases = spy_calls("clReleaseMemObject");
  ok(clgo_release(buffer));
  EXPECT_EQ(spy_calls("clReleaseMemObject"), releases);
  ok(clgo_release(kernel));
  EXPECT_EQ(spy_calls("clReleaseMemObject"), releases + 1);
}

TEST_F(Handles, ReleaseDuringCallsIsSafe) {
  for (int round = 0; round < 200; ++round) {
    const clgo_id buffer = new_buffer(64);
    const auto use = [&] {
      const uint64_t words[] = {buffer, CL_MEM_SIZE};
      size_t size = 0;
      for (int i = 0; i < 20; ++i) {
        const cl_int status = clgo_info(entry("clGetMemObjectInfo"), words, 2, &size, 8).status;
        EXPECT_TRUE(status == CLGO_STALE || (status == CL_SUCCESS && size == 64));
      }
      clgo_release(buffer);
    };
    std::thread first(use);
    std::thread second(use);
    clgo_release(buffer);
    first.join();
    second.join();
  }
}

TEST_F(Handles, AQueryReportsItsSizeAndKeepsToTheRoom) {
  const uint64_t words[] = {device, CL_DEVICE_VERSION};
  std::string text(200, '?');
  const uint64_t size = ok(clgo_info(entry("clGetDeviceInfo"), words, 2, text.data(), 3));
  EXPECT_EQ(text, std::string(200, '?'));
  ok(clgo_info(entry("clGetDeviceInfo"), words, 2, text.data(), size));
  EXPECT_EQ(text.substr(0, 7), "OpenCL ");
  EXPECT_EQ(text.find('\0'), size - 1);
}

TEST_F(Handles, AFailureComesBackAsAStatusWithTheCallsName) {
  spy_fail("clCreateBuffer", 0, 1, CL_OUT_OF_HOST_MEMORY);
  const clgo_result result = call("clCreateBuffer", {context, 0, 16, 0});
  EXPECT_EQ(result.status, CL_OUT_OF_HOST_MEMORY);
  EXPECT_STREQ(result.call, "clCreateBuffer");
  EXPECT_EQ(call("clCreateBuffer", {context}).status, CLGO_INTERNAL);
  ok(clgo_check(context));
}

TEST_F(Handles, ThePublicHeaderOwnsQueriesAndThrows) {
  EXPECT_TRUE(clgo::devices(CL_DEVICE_TYPE_CUSTOM).empty());
  const auto shared =
      clgo::Handle<cl_context>::retain(reinterpret_cast<cl_context>(ok(clgo_raw(context, 0))));
  const int64_t before = spy_references();
  {
    const auto buffer = clgo::driver().clCreateBuffer(shared.get(), 0U, 48U, nullptr);
    auto copy = buffer;
    const auto moved = std::move(copy);
    EXPECT_EQ(spy_references(), before + 2);
    EXPECT_EQ(clgo::info<size_t>(moved, CL_MEM_SIZE), 48U);
  }
  EXPECT_EQ(spy_references(), before);
  EXPECT_EQ(clgo::info<std::vector<cl_device_id>>(shared, CL_CONTEXT_DEVICES).size(), 1U);
  try {
    clgo::info<cl_uint>(shared, 0xFFFF);
    ADD_FAILURE() << "no exception";
  } catch (const clgo::Error& error) {
    EXPECT_STREQ(error.what(), "clGetContextInfo: status -30");
  }
}
