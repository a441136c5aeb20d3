#include <thread>

#include "fixture.hpp"

using Launch = Core;
using RealLaunch = Core;
using Watcher = Core;
using Pool = Core;

TEST_F(Launch, SetsOnlyTheArgumentsThatChanged) {
  const clgo_id kernel = new_kernel();
  const clgo_id x = new_buffer(16);
  const int64_t before = spy_calls("clSetKernelArg");
  ok(launch(queue, kernel, x, x, 1));
  ok(launch(queue, kernel, x, x, 2));
  EXPECT_EQ(spy_calls("clSetKernelArg") - before, 4 + 1);
  EXPECT_EQ(wait(queue), CL_SUCCESS);
}

TEST_F(Launch, ComparesLongArgumentsByTheirBytesAndNotTheirPlace) {
  const clgo_id x = new_buffer(16);
  const clgo_launch_spec spec{queue, new_kernel(), {}, {4}, {4}, 0, 0, 1, 0};
  const auto arguments_set = [&](const char* blob, uint64_t offset) {
    const clgo_arg args[] = {{CLGO_ARG_OBJECT, 0, x},
                             {CLGO_ARG_OBJECT, 0, x},
                             {CLGO_ARG_BYTES, 4, offset},
                             {CLGO_ARG_WORD, 4, 1}};
    const int64_t before = spy_calls("clSetKernelArg");
    ok(clgo_launch(&spec, args, 4, blob, nullptr, 0));
    return spy_calls("clSetKernelArg") - before;
  };
  EXPECT_EQ(arguments_set("abcd", 0), 4);
  EXPECT_EQ(arguments_set("..abcd", 2), 0);
  EXPECT_EQ(arguments_set("..abce", 2), 1);
  EXPECT_EQ(wait(queue), CL_SUCCESS);
}

TEST_F(RealLaunch, ThreadsShareAKernel) {
  const clgo_id kernel = new_kernel();
  std::vector<float> ones(4, 1);
  const clgo_id x = new_buffer(16);
  ASSERT_EQ(transfer(x, 0, ones, true), CL_SUCCESS);
  std::vector<clgo_id> sums;
  std::vector<std::thread> threads;
  for (uint32_t n = 0; n < 4; ++n) {
    const clgo_id y = sums.emplace_back(new_buffer(16));
    ASSERT_EQ(transfer(y, 0, ones, true), CL_SUCCESS);
    threads.emplace_back([this, kernel, x, y, n] {
      for (int i = 0; i < 100; ++i) ok(launch(queue, kernel, x, y, n));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (uint32_t n = 0; n < 4; ++n) {
    std::vector<float> got(4);
    ASSERT_EQ(transfer(sums[n], 0, got, false), CL_SUCCESS);
    EXPECT_EQ(got, std::vector<float>(4, static_cast<float>(1 + 100 * (2 + n))));
  }
}

TEST_F(RealLaunch, AFailedUserEventFailsTheQueueAndHoldsUpReleases) {
  const clgo_id kernel = new_kernel();
  const clgo_id x = new_buffer(16);
  const clgo_id gate = own(call("clCreateUserEvent", {context}));
  ok(launch(queue, kernel, x, x, 1, {gate}));
  ok(launch(queue, kernel, x, x, 2));
  const int64_t releases = spy_calls("clReleaseMemObject");
  ok(clgo_release(x));
  EXPECT_EQ(spy_calls("clReleaseMemObject"), releases);
  ok(clgo_release(gate));
  EXPECT_EQ(spy_calls("clReleaseMemObject"), releases + 1);
  EXPECT_EQ(wait(queue), CLGO_FAILED);
}

// The null driver reports every command complete, whatever it waited for.
TEST_F(Launch, AFailureReachesOtherQueuesWhateverTheDriverSays) {
  const clgo_id other = new_queue();
  const clgo_id kernel = new_kernel();
  const clgo_id x = new_buffer(16);
  const clgo_id gate = own(call("clCreateUserEvent", {context}));
  ok(launch(queue, kernel, x, x, 1, {gate}));
  const clgo_id marker =
      clgo_enqueue(entry("clEnqueueMarkerWithWaitList"), &queue, 1, {}, {}).event;
  ok(launch(other, kernel, x, x, 2, {marker}));
  ok(clgo_set_status(gate, -7));
  EXPECT_EQ(wait(queue), CLGO_FAILED);
  EXPECT_EQ(wait(other), CLGO_FAILED);
  ok(clgo_release(marker));
}

TEST_F(Watcher, ReportsTheOutcomeThatAnotherThreadSets) {
  for (const cl_int outcome : {CL_COMPLETE, -42}) {
    const clgo_id event = own(call("clCreateUserEvent", {context}));
    const clgo_id pending = clgo_await(event).event;
    ASSERT_NE(pending, 0U);
    std::thread setter([&] { ok(clgo_set_status(event, outcome)); });
    EXPECT_EQ(watch_to_end(pending), outcome == CL_COMPLETE ? CL_SUCCESS : CLGO_FAILED);
    setter.join();
  }
}

TEST_F(Watcher, SurvivesOneFailedQueryButNotALostDevice) {
  const clgo_id event = own(call("clCreateUserEvent", {context}));
  spy_fail("clGetEventInfo", 0, 1, CL_OUT_OF_RESOURCES);
  const clgo_id pending = clgo_await(event).event;
  ASSERT_NE(pending, 0U);
  spy_fail("", 0, -1, CL_OUT_OF_RESOURCES);
  EXPECT_EQ(watch_to_end(pending), CLGO_LOST);
  EXPECT_EQ(clgo_check(context).status, CLGO_LOST);
}

TEST_F(Pool, ABusyBlockGoesOnlyToItsOwnQueue) {
  const clgo_id other = new_queue();
  const clgo_id kernel = new_kernel();
  const clgo_id fresh = new_buffer(clgo_pool_class(1000));
  const clgo_id lease = ok(clgo_pool_get(queue, 1000, fresh));
  EXPECT_EQ(launch(other, kernel, lease, lease, 0).status, CLGO_WRONG_QUEUE);
  ok(launch(queue, kernel, lease, lease, 0));
  ok(clgo_release(lease));
  EXPECT_EQ(ok(clgo_pool_get(other, 1000, 0)), 0U);
  const clgo_id again = ok(clgo_pool_get(queue, 990, 0));
  EXPECT_EQ(ok(clgo_raw(again, 0)), ok(clgo_raw(fresh, 0)));
  ok(clgo_release(again));
  ASSERT_EQ(wait(queue), CL_SUCCESS);
  EXPECT_NE(own(clgo_pool_get(other, 1000, 0)), 0U);
}

TEST_F(Pool, ClassesWasteAtMostAnEighth) {
  for (uint64_t size = 512; size < uint64_t{1} << 40; size += size / 7 + 1) {
    EXPECT_GE(clgo_pool_class(size), size);
    EXPECT_LE(clgo_pool_class(size), size + size / 8);
    EXPECT_EQ(clgo_pool_class(clgo_pool_class(size)), clgo_pool_class(size));
  }
}
