#include <malloc.h>

#include <filesystem>
#include <fstream>
#include <functional>

#include "endurance/every_query.hpp"
#include "support/backends.hpp"

#ifdef RAYFACE_WITH_CUDA
#include "cuda/test_kernels.hpp"
#endif

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(HeavyCycles);

constexpr std::int64_t kCycles = 1000;
constexpr std::uint64_t kRays = 16;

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

/// Each limit is below what the smallest leak in every cycle would come to. oneTBB's allocator and
/// the driver's show only in the pages.
void expect_no_growth(const Scene& scene, const std::function<void()>& cycle) {
  for (int i = 0; i < kCycles / 5; ++i) cycle();
  const Holdings before(scene);
  for (int i = 0; i < kCycles; ++i) cycle();
  const Holdings after(scene);
  EXPECT_LT(after.heap_bytes - before.heap_bytes, kCycles * 32);
  EXPECT_LT(after.card_bytes - before.card_bytes, kCycles);
  EXPECT_EQ(after.descriptors, before.descriptors);
#ifndef __SANITIZE_ADDRESS__  // It keeps freed memory aside, and looks for leaks itself.
  EXPECT_LT(after.resident_pages - before.resident_pages, kCycles);
#endif
}

TEST_P(HeavyCycles, OfPreparingAndQueryingLeakNothing) {
  expect_no_growth(prepare(small_room()),
                   [] { static_cast<void>(run_every_query(prepare(small_room()), kRays)); });
}

TEST_P(HeavyCycles, OfMovingAndQueryingLeakNothing) {
  Scene scene = prepare(small_room());
  std::vector<Point> vertices = scene.mesh().vertices;
  expect_no_growth(scene, [&] {
    for (Point& vertex : vertices) vertex[2] = 1 - vertex[2], vertex[1] = 1 - vertex[1];
    scene.move_vertices(vertices);
    static_cast<void>(run_every_query(scene, kRays));
  });
}

}  // namespace
}  // namespace rayface::test
