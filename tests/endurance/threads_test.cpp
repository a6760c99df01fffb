// .ci/threads runs these under ThreadSanitizer.
#include <spdlog/spdlog.h>

#include <future>
#include <latch>
#include <stdexcept>

#include "endurance/every_query.hpp"
#include "rayface/count.hpp"
#include "support/backends.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(Threads);

constexpr int kCells = 7;
constexpr std::uint64_t kRays = 32;

/// Starts `job(number)` on four threads at the same moment, and returns what each gave.
template <class Job>
std::vector<std::vector<double>> side_by_side(Job job) {
  // spdlog makes this behind a guard in its own library, where ThreadSanitizer cannot see it.
  static_cast<void>(spdlog::default_logger());

  constexpr int kThreads = 4;
  std::latch start(kThreads);
  std::vector<std::future<std::vector<double>>> running;
  running.reserve(kThreads);
  for (int number = 0; number < kThreads; ++number) {
    running.push_back(std::async(std::launch::async, [&, number] {
      start.arrive_and_wait();
      return job(number);
    }));
  }
  std::vector<std::vector<double>> results;
  results.reserve(kThreads);
  for (auto& thread : running) results.push_back(thread.get());
  return results;
}

// Each scene is new to its threads, so that they also meet where it makes something on first use.
TEST_P(Threads, QueryOneSceneAtOnceWhileOneCancels) {
  const Scene scene = prepare(small_room(kCells));
  const auto cancel = [](std::uint64_t, std::uint64_t) { throw std::runtime_error("enough"); };
  const auto results = side_by_side([&](int number) {
    if (number == 0) {
      EXPECT_THROW(static_cast<void>(count(scene, {.progress = cancel})), std::runtime_error);
    }
    return run_every_query(scene, kRays);
  });
  const std::vector<double> alone = run_every_query(scene, kRays);
  for (const auto& result : results) EXPECT_EQ(result, alone);
}

TEST_P(Threads, CheckAndRenderOneSceneAtOnce) {
  const Scene scene = prepare(small_room(2));
  const auto results = side_by_side([&](int /*number*/) { return check_and_render(scene); });
  for (const auto& result : results) EXPECT_EQ(result, results.front());
}

TEST_P(Threads, PrepareAndMoveScenesOfTheirOwnAtOnce) {
  const auto results = side_by_side([](int /*number*/) {
    Scene scene = prepare(small_room(kCells));
    scene.move_vertices(small_room(kCells).vertices);
    return run_every_query(scene, kRays);
  });
  for (const auto& result : results) EXPECT_EQ(result, results.front());
}

}  // namespace
}  // namespace rayface::test
