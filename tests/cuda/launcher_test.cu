#include "cuda/launcher.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "cuda/cuda_executor.cuh"
#include "rayface/error.hpp"
#include "support/backends.hpp"

namespace rayface::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <int Rank>
__global__ void mark_kernel(const Window<Rank> window, std::uint32_t* visits) {
  const Index<Rank> item = window.item();
  if (!window.contains(item)) return;
  std::uint64_t place = 0;
  for (int axis = 0; axis < Rank; ++axis) place = place * window.domain[axis] + item[axis];
  atomicAdd(visits + place, 1U);
}

__global__ void __launch_bounds__(64) narrow_kernel(const Window<1> /*window*/) {}

__global__ void write_kernel(const Window<2> /*window*/, int* target) { *target = 1; }

class GpuLauncher : public GpuTest {
 protected:
  /// A stream and its memory on the first card.
  struct Card {
    Device device = usable_device(0);
    MemoryPool pool{device};
    CudaExecutor executor{device, pool};
  };

  template <int Rank>
  static void expect_covered_once(CudaExecutor& executor, Index<Rank> domain, Block block) {
    std::size_t items = 1;
    for (int axis = 0; axis < Rank; ++axis) items *= domain[axis];
    std::vector<std::uint32_t> visits(items);
    const auto on_card = executor.allocate<std::uint32_t>(items);
    executor.copy(visits.data(), items, on_card.data());

    const Kernel kernel{"mark", mark_kernel<Rank>};
    const Plan<Rank> plan = executor.plan(kernel, domain, block);
    for (auto launch = plan.next({}); launch; launch = plan.next(launch)) {
      executor.launch(kernel, *launch, on_card.data());
    }
    executor.copy(on_card.data(), items, visits.data());
    EXPECT_EQ(static_cast<std::size_t>(std::count(visits.begin(), visits.end(), 1U)), items);
  }

  /// Makes a launch that no plan has checked, of a kernel that writes through a null pointer.
  static void launch_stray_write(Launcher& launcher, Grid grid, Block block) {
    launcher.launch(Kernel{"stray", write_kernel}, Launch<2>{grid, block, {}}, nullptr);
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

TEST_F(GpuLauncher, RunsEachItemOnce) {
  Card card;
  expect_covered_once<1>(card.executor, {65'535 * 2 + 1}, {2});
  expect_covered_once<2>(card.executor, {1270, 625}, {1, 128});
  expect_covered_once<2>(card.executor, {70'001, 3}, {1, 4});
  expect_covered_once<2>(card.executor, {2, 65'535 * 2 + 1}, {1, 2});
  expect_covered_once<3>(card.executor, {108, 84, 84}, {2, 4, 64});
}

TEST_F(GpuLauncher, PlansWithTheLimitsOfTheCardAndTheKernel) {
  const Launcher launcher(usable_device(0));
  const Kernel mark{"mark", mark_kernel<2>};
  const Kernel narrow{"narrow", narrow_kernel};
  const auto plan_too_wide = [&] { return launcher.plan(mark, {99, 99}, {48, 48}); };
  const auto plan_past_bounds = [&] { return launcher.plan(narrow, {999}, {128}); };
  EXPECT_THAT(plan_too_wide, ThrowsMessage<LaunchError>(HasSubstr("1024 threads per block")));
  EXPECT_THAT(plan_past_bounds, ThrowsMessage<LaunchError>(HasSubstr("64 threads per block")));
}

TEST_F(GpuLauncher, NamesALaunchThatTheCardRefusesAndStaysUsable) {
  Card card;
  const auto launch = [&] { launch_stray_write(card.executor, {3, 2}, {48, 48}); };
  EXPECT_THAT(launch, ThrowsMessage<LaunchError>(
                          AllOf(HasSubstr("'stray'"), HasSubstr("grid (3, 2, 1)"),
                                HasSubstr("blocks (48, 48, 1)"), HasSubstr("did not launch"))));
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  expect_covered_once<1>(card.executor, {1000}, {128});
}

TEST_F(GpuLauncher, ReportsTooLittleMemoryByItsOwnTypeAndStaysUsable) {
  Card card;
  EXPECT_THROW(card.executor.allocate<std::byte>(2 * card.device.memory_bytes), DeviceMemoryError);
  expect_covered_once<1>(card.executor, {1000}, {128});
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
