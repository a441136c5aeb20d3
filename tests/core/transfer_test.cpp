#include <numeric>
#include <thread>

#include "fixture.hpp"
#include "src/staging.hpp"

using Transfer = Core;

TEST_F(Transfer, RoundTripsEverySizeAtAnOffset) {
  for (const size_t count : {1, 1000, 1 << 18, (1 << 18) + 1, (3 << 20) + 7, (17 << 20) + 3}) {
    std::vector<uint32_t> sent(count);
    std::iota(sent.begin(), sent.end(), static_cast<uint32_t>(count));
    const clgo_id buffer = new_buffer(4 * count + 12);
    for (const uint32_t direct : {0, 1}) {
      ++sent.back();
      ASSERT_EQ(transfer(buffer, 12, sent, true, direct), CL_SUCCESS);
      std::vector<uint32_t> got(count);
      ASSERT_EQ(transfer(buffer, 12, got, false, direct), CL_SUCCESS);
      EXPECT_TRUE(got == sent) << count;
    }
  }
}

TEST_F(Transfer, WorksAgainAfterAFailedStep) {
  std::vector<char> sent(5 << 20, 'x');
  const clgo_id buffer = new_buffer(sent.size());
  spy_fail("clFlush", 0, 1, CL_INVALID_VALUE);
  EXPECT_EQ(transfer(buffer, 0, sent, true), CL_INVALID_VALUE);
  ASSERT_EQ(transfer(buffer, 0, sent, true), CL_SUCCESS);
  std::vector<char> got(sent.size());
  ASSERT_EQ(transfer(buffer, 0, got, false), CL_SUCCESS);
  EXPECT_TRUE(got == sent);
}

TEST(ParallelCopy, CopiesExactlyItsRangeFromSeveralCallers) {
  const auto check = [](size_t shift) {
    std::vector<unsigned char> from((3 << 20) + 11);
    for (size_t i = 0; i < from.size(); ++i) from[i] = 1 + (i + shift) % 251;
    for (int round = 0; round < 5; ++round) {
      std::vector<unsigned char> to(from.size() + shift + 1);
      clgo::parallel_copy(&to[shift], from.data(), from.size(), 4);
      EXPECT_TRUE(std::equal(from.begin(), from.end(), &to[shift]));
      EXPECT_EQ(to[shift - 1] + to.back(), 0);
    }
  };
  std::thread other(check, 1);
  check(37);
  other.join();
}
