#include "backend/cuda/launcher.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "backend/cuda/memory_pool.hpp"
#include "backend/cuda/test_kernels.hpp"
#include "rayface/error.hpp"
#include "support/backends.hpp"

namespace rayface::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class GpuLauncher : public GpuTest {
 protected:
  /// A stream and its memory on the first card.
  struct Card {
    Device device = usable_device(0);
    MemoryPool pool{device};
    Launcher launcher{device};
  };

  template <int Rank>
  static void expect_covered_once(Card& card, Index<Rank> domain, Block block) {
    std::size_t items = 1;
    for (int axis = 0; axis < Rank; ++axis) items *= domain[axis];
    std::vector<std::uint32_t> visits(items);
    const std::size_t bytes = items * sizeof(std::uint32_t);
    cudaStream_t stream = card.launcher.stream();
    auto* const on_card = static_cast<std::uint32_t*>(card.pool.allocate(bytes, stream));
    check(cudaMemsetAsync(on_card, 0, bytes, stream), "clear");

    const Plan<Rank> plan = card.launcher.plan(mark_kernel<Rank>(), domain, block);
    for (auto launch = plan.next({}); launch; launch = plan.next(launch)) {
      card.launcher.launch(mark_kernel<Rank>(), *launch, on_card);
    }
    check(cudaMemcpyAsync(visits.data(), on_card, bytes, cudaMemcpyDefault, stream), "copy");
    check(cudaFreeAsync(on_card, stream), "free");
    card.launcher.synchronize();
    EXPECT_EQ(static_cast<std::size_t>(std::count(visits.begin(), visits.end(), 1U)), items);
  }

  /// Makes a launch that no plan has checked, of a kernel that writes through a null pointer.
  static void launch_stray_write(Launcher& launcher, Grid grid, Block block) {
    launcher.launch(stray_kernel(), Launch<2>{grid, block, {}}, nullptr);
  }

  /// Exits with status 0, printing the error, if only the synchronisation fails.
  [[noreturn]] static void fail_while_running() {
    Launcher launcher(usable_device(0));
    launch_stray_write(launcher, {3, 2}, {4, 8});
    try {
      launcher.synchronize();
    } catch (const LaunchError& error) {
      std::fputs(error.what(), stderr);
      std::_Exit(0);
    }
    std::_Exit(1);
  }
};

TEST_F(GpuLauncher, StagesLargeCopiesBothWaysToTheLastByte) {
  Card card;
  Staging& staging = card.pool.staging();
  for (const std::size_t words : {20'000'003, 1 << 22, 300'001}) {
    const std::size_t bytes = words * sizeof(std::uint32_t);
    std::vector<std::uint32_t> sent(words);
    std::iota(sent.begin(), sent.end(), words);
    std::vector<std::uint32_t> back(words);
    void* const on_card = card.pool.allocate(bytes, card.launcher.stream());
    ASSERT_TRUE(staging.try_copy(card.launcher, sent.data(), bytes, on_card));
    ASSERT_TRUE(staging.try_copy(card.launcher, on_card, bytes, back.data()));
    EXPECT_TRUE(back == sent);
    EXPECT_FALSE(staging.try_copy(card.launcher, sent.data(), bytes, back.data()));
    check(cudaFreeAsync(on_card, card.launcher.stream()), "free");
  }
}

TEST_F(GpuLauncher, RunsEachItemOnce) {
  Card card;
  expect_covered_once<1>(card, {65'535 * 2 + 1}, {2});
  expect_covered_once<2>(card, {1270, 625}, {1, 128});
  expect_covered_once<2>(card, {70'001, 3}, {1, 4});
  expect_covered_once<2>(card, {2, 65'535 * 2 + 1}, {1, 2});
  expect_covered_once<3>(card, {108, 84, 84}, {2, 4, 64});
}

TEST_F(GpuLauncher, PlansWithTheLimitsOfTheCardAndTheKernel) {
  const Launcher launcher(usable_device(0));
  const auto plan_too_wide = [&] { return launcher.plan(mark_kernel<2>(), {99, 99}, {48, 48}); };
  const auto plan_past_bounds = [&] { return launcher.plan(narrow_kernel(), {999}, {128}); };
  EXPECT_THAT(plan_too_wide, ThrowsMessage<LaunchError>(HasSubstr("1024 threads per block")));
  EXPECT_THAT(plan_past_bounds, ThrowsMessage<LaunchError>(HasSubstr("64 threads per block")));
}

TEST_F(GpuLauncher, NamesALaunchThatTheCardRefusesAndStaysUsable) {
  Card card;
  const auto launch = [&] { launch_stray_write(card.launcher, {3, 2}, {48, 48}); };
  EXPECT_THAT(launch, ThrowsMessage<LaunchError>(
                          AllOf(HasSubstr("'stray'"), HasSubstr("grid (3, 2, 1)"),
                                HasSubstr("blocks (48, 48, 1)"), HasSubstr("did not launch"))));
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  expect_covered_once<1>(card, {1000}, {128});
}

TEST_F(GpuLauncher, ReportsTooLittleMemoryByItsOwnTypeAndStaysUsable) {
  Card card;
  const auto allocate = [&] {
    return card.pool.allocate(2 * card.device.memory_bytes, card.launcher.stream());
  };
  EXPECT_THROW(allocate(), DeviceMemoryError);
  expect_covered_once<1>(card, {1000}, {128});
}

using GpuLauncherDeathTest = GpuLauncher;

// An illegal address ends CUDA for the whole process, so it happens in a new one.
TEST_F(GpuLauncherDeathTest, NamesAKernelThatFailsWhileRunning) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(fail_while_running(), testing::ExitedWithCode(0),
              AllOf(HasSubstr("kernel 'stray' on grid (3, 2, 1) with blocks (4, 8, 1) failed"),
                    HasSubstr("cudaErrorIllegalAddress")));
}

}  // namespace
}  // namespace rayface::test
