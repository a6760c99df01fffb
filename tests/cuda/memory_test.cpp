#include <gmock/gmock.h>

#include "cuda/runtime.hpp"
#include "rayface/error.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

using GpuMemory = GpuTest;

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure free memory");
  return free;
}

/// Holds all of the card but `left` bytes.
Owned<void*, cudaFree> fill_card(std::size_t left) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, free_bytes() - left), "fill the card");
  return Owned<void*, cudaFree>(memory);
}

TEST_F(GpuMemory, HeavyLoopOverAMovingPartTakesNoMore) {
  const auto pose = [](int step) -> Mesh {
    return unit_room(150) + sphere(0.1, 40).tilted(step).moved({0.2 + 0.02 * step, 0.5, 0.5});
  };
  Scene scene(pose(0), {.backend = Backend::cuda});
  const auto move_and_count = [&](int first, int end) {
    for (int step = first; step < end; ++step) {
      scene.move_vertices(pose(step).vertices);
      EXPECT_EQ(total(count(scene, {.rays = 32}).escaped), 0);
    }
  };
  move_and_count(1, 5);
  const std::size_t before = free_bytes();
  move_and_count(5, 25);
  EXPECT_GE(free_bytes(), before);
}

TEST_F(GpuMemory, HeavySceneThatCannotFitIsRefusedOrTakesTheCpu) {
  const Mesh mesh = unit_room(250);
  start_device(0);
  auto filler = fill_card(60'000'000);
  EXPECT_THAT([&] { Scene(mesh, {.backend = Backend::cuda}); },
              ThrowsMessage<DeviceMemoryError>(
                  AllOf(HasSubstr("375000 faces needs 120 MB"), HasSubstr("CPU back end"))));
  EXPECT_EQ(Scene(mesh).backend(), Backend::cpu);
  filler.reset();
  EXPECT_EQ(Scene(mesh).backend(), Backend::cuda);
}

}  // namespace
}  // namespace rayface::test
