// The card is shared with the caller: its memory may run out, and its contexts are not ours.
#include <cuda.h>
#include <gmock/gmock.h>

#include <thread>

#include "backend/cuda/runtime.hpp"
#include "backend/cuda/test_kernels.hpp"
#include "endurance/every_query.hpp"
#include "query/factors/checks.hpp"
#include "rayface/cast.hpp"
#include "rayface/error.hpp"
#include "rayface/radiosity.hpp"
#include "support/counting.hpp"

namespace rayface::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::size_t kMegabyte = std::size_t{1} << 20;
constexpr SceneOptions kOnCard{.backend = Backend::cuda};

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure free memory");
  return free;
}

/// Takes all of the card's memory but so many bytes, until the result is dropped.
std::vector<Owned<void*, cudaFree>> fill_card(std::size_t spared) {
  std::vector<Owned<void*, cudaFree>> blocks;
  for (std::size_t size = std::size_t{1} << 36; size >= 2 * kMegabyte; size /= 2) {
    void* block = nullptr;
    while (free_bytes() >= spared + size && cudaMalloc(&block, size) == cudaSuccess) {
      blocks.emplace_back(block);
    }
  }
  static_cast<void>(cudaGetLastError());
  return blocks;
}

using GpuHeavyFullCard = GpuTest;

TEST_F(GpuHeavyFullCard, RefusesASceneAndTakesItOnceThereIsRoom) {
  const Mesh mesh = small_room(4);
  const std::vector<double> expected = run_every_query(Scene(mesh, kOnCard), 64);
  auto ballast = fill_card(0);
  EXPECT_THAT([&] { return Scene(mesh, kOnCard); },
              ThrowsMessage<DeviceMemoryError>(HasSubstr("CPU back end")));
  EXPECT_EQ(Scene(mesh).backend(), Backend::cpu);
  ballast.clear();
  EXPECT_EQ(run_every_query(Scene(mesh, kOnCard), 64), expected);
}

TEST_F(GpuHeavyFullCard, FailsQueriesHalfwayAndLeavesTheSceneAndTheMemoryAsTheyWere) {
  const Scene scene(small_room(24), kOnCard);
  const std::vector<double> expected = run_every_query(scene, 64);
  const std::vector<Rgb> grey(scene.mesh().face_count(), {0.5, 0.5, 0.5});
  const RadiosityOptions heavy{.reflectance = grey, .emission = grey, .exchange = {.rays = 4096}};

  // The card fills up after the query has found that there is room.
  std::vector<Owned<void*, cudaFree>> ballast;
  RadiosityOptions ambushed = heavy;
  ambushed.exchange.progress = [&](std::uint64_t /*done*/, std::uint64_t /*total*/) {
    if (ballast.empty()) ballast = fill_card(64 * kMegabyte);
  };
  EXPECT_THROW(static_cast<void>(radiosity(scene, ambushed)), DeviceMemoryError);
  EXPECT_GE(free_bytes(), 62 * kMegabyte);
  EXPECT_THAT([&] { return radiosity(scene, heavy); },
              ThrowsMessage<DeviceMemoryError>(HasSubstr("needs")));
  EXPECT_EQ(run_every_query(scene, 64), expected);
  ballast.clear();
  EXPECT_GT(radiosity(scene, heavy).report.entries, 0);
}

TEST_F(GpuHeavyFullCard, MakesALargerMatrixByWayOfTheHost) {
  const Mesh mesh = room_with_cube(24, 8);
  for (const ViewFactorOptions& job : {ViewFactorOptions{.rays = 4096}, {.tolerance = 1e-3}}) {
    const ViewFactors expected = view_factors(Scene(mesh, kOnCard), job);
    const Scene scene(mesh, kOnCard);
    const auto ballast = fill_card(32 * kMegabyte);
    ASSERT_GT(std::ssize(expected.factors.view()) * 16, card_memory_left(scene));
    const ViewFactors matrix = view_factors(scene, job);
    EXPECT_EQ(matrix.row_starts, expected.row_starts);
    EXPECT_TRUE(std::ranges::equal(matrix.factors.view(), expected.factors.view()));
    EXPECT_TRUE(std::ranges::equal(matrix.errors.view(), expected.errors.view()));
  }
}

TEST_F(GpuHeavyFullCard, RefusesALargeSceneWithWhatItNeeds) {
  const Mesh mesh = unit_room(250);
  start_device(0);
  const auto ballast = fill_card(60 * kMegabyte);
  EXPECT_THAT([&] { return Scene(mesh, kOnCard); },
              ThrowsMessage<DeviceMemoryError>(HasSubstr("375000 faces needs 132 MB")));
  EXPECT_EQ(Scene(mesh).backend(), Backend::cpu);
}

using GpuHeavyLoop = GpuTest;

TEST_F(GpuHeavyLoop, OverAMovingPartTakesNoMoreMemoryAfterItsFirstStep) {
  const auto pose = [](int step) -> Mesh {
    return unit_room(150) + sphere(0.1, 40).tilted(step).moved({0.2 + 0.02 * step, 0.5, 0.5});
  };
  Scene scene(pose(0), kOnCard);
  const auto move_and_count = [&](int first, int end) {
    for (int step = first; step < end; ++step) {
      scene.move_vertices(pose(step).vertices);
      EXPECT_EQ(total(count(scene, {.rays = 32}).escaped), 0);
    }
  };
  move_and_count(1, 2);
  const std::size_t before = free_bytes();
  move_and_count(2, 25);
  EXPECT_GE(free_bytes(), before);
}

template <class Function>
Function* driver_call(const char* name) {
  void* found = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &found, 12'000, cudaEnableDefault), name);
  return reinterpret_cast<Function*>(found);
}

CUcontext current_context() {
  CUcontext context = nullptr;
  driver_call<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent")(&context);
  return context;
}

/// Prepares, moves, queries and drops a scene, and drops a result that lies on the card.
void use_the_card() {
  Scene scene(small_room(), kOnCard);
  scene.move_vertices(small_room().vertices);
  static_cast<void>(run_every_query(scene, 16));
  const Hits on_card = cast(scene, {}, {.memory = Memory::device});
}

using GpuContext = GpuTest;

TEST_F(GpuContext, IsNotLeftOnAThreadThatHadNone) {
  std::thread([] {
    use_the_card();
    EXPECT_EQ(current_context(), nullptr);
  }).join();
}

// With one card, a context of the caller's own stands for another card.
TEST_F(GpuContext, OfTheCallerStaysCurrent) {
  using Create = CUresult(CUcontext*, CUexecAffinityParam*, int, unsigned, CUdevice);
  CUcontext own = nullptr;
  ASSERT_EQ(driver_call<Create>("cuCtxCreate")(&own, nullptr, 0, 0, 0), CUDA_SUCCESS);
  use_the_card();
  EXPECT_EQ(current_context(), own);
  driver_call<decltype(cuCtxDestroy)>("cuCtxDestroy")(own);
}

}  // namespace
}  // namespace rayface::test
