#include <algorithm>
#include <cstring>
#include <random>
#include <thread>

#include "fixture.hpp"
#include "src/staging.hpp"

using Transfer = Core;

// Random bytes that repeat with a prime period, so that a misplaced chunk shows. Copying them is
// many times faster under a sanitizer than making each.
static std::vector<char> pattern(size_t size) {
  std::vector<char> period(65521);
  std::generate(period.begin(), period.end(), std::minstd_rand(size));
  std::vector<char> bytes(size);
  for (size_t at = 0; at < size; at += period.size()) {
    std::memcpy(&bytes[at], period.data(), std::min(period.size(), size - at));
  }
  return bytes;
}

TEST_F(Transfer, RoundTripsEverySizeAtAnOffset) {
  for (const size_t count : {1, 1000, 1 << 18, (1 << 18) + 1, (3 << 20) + 7, (17 << 20) + 3}) {
    std::vector<char> sent = pattern(4 * count);
    const clgo_id buffer = new_buffer(4 * count + 12);
    for (const uint32_t direct : {0, 1}) {
      ++sent.back();
      ASSERT_EQ(transfer(buffer, 12, sent, true, direct), CL_SUCCESS);
      std::vector<char> got(sent.size());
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
