#include <malloc.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <utility>

#include "endurance/every_query.hpp"
#include "rayface/count.hpp"
#include "support/backends.hpp"

#ifdef RAYFACE_WITH_CUDA
#include "backend/cuda/test_kernels.hpp"
#endif

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(HeavyCycles);

constexpr std::int64_t kCycles = 1000;
constexpr std::uint64_t kFewRays = 16;

/// What the process holds.
struct Holdings {
  explicit Holdings([[maybe_unused]] const Scene& scene) {
    const struct mallinfo2 heap = ::mallinfo2();
    heap_bytes = static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
    std::int64_t mapped_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    descriptors = std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd"));
#ifdef RAYFACE_WITH_CUDA
    if (scene.backend() == Backend::cuda) card_bytes = -card_memory_left(scene);
#endif
  }

  std::int64_t heap_bytes = 0, resident_pages = 0, descriptors = 0, card_bytes = 0;
};

/// Queries the scene that `next_scene` gives in each cycle: mostly with `count`, since the rest
/// take far longer. oneTBB's allocator and the driver's show only in the resident pages.
void expect_no_growth(const Scene& scene, const std::function<const Scene&()>& next_scene) {
  constexpr std::int64_t kStretch = kCycles / 5;
  const auto run_stretch = [&] {
    for (int i = 0; i < kStretch; ++i) {
      const Scene& next = next_scene();
      static_cast<void>(count(next, {.rays = kFewRays}));
      if (i % 4 == 0) static_cast<void>(run_every_query(next, kFewRays));
    }
  };
  run_stretch();
  const Holdings before(scene);
  // A leak grows the heap in every stretch, and a worker thread's late start only in one.
  constexpr std::int64_t kSmallestBlock = 32;
  Holdings after = before;
  std::int64_t least_growth = INT64_MAX;
  for (std::int64_t done = 0; done < kCycles; done += kStretch) {
    run_stretch();
    const Holdings last = std::exchange(after, Holdings(scene));
    least_growth = std::min(least_growth, after.heap_bytes - last.heap_bytes);
  }
  EXPECT_LT(least_growth, kStretch / 4 * kSmallestBlock);
  EXPECT_LT(after.card_bytes - before.card_bytes, kCycles);
  EXPECT_EQ(after.descriptors, before.descriptors);
#ifndef __SANITIZE_ADDRESS__  // It keeps freed memory aside, and looks for leaks itself.
  EXPECT_LT(after.resident_pages - before.resident_pages, kCycles);
#endif
}

TEST_P(HeavyCycles, OfPreparingAndQueryingLeakNothing) {
  std::optional<Scene> latest;
  expect_no_growth(prepare(small_room()),
                   [&]() -> const Scene& { return latest.emplace(prepare(small_room())); });
}

TEST_P(HeavyCycles, OfMovingAndQueryingLeakNothing) {
  Scene scene = prepare(small_room());
  std::vector<Point> vertices = scene.mesh().vertices;
  expect_no_growth(scene, [&]() -> const Scene& {
    for (Point& vertex : vertices) vertex = {vertex[0], 1 - vertex[1], 1 - vertex[2]};
    scene.move_vertices(vertices);
    return scene;
  });
}

}  // namespace
}  // namespace rayface::test
