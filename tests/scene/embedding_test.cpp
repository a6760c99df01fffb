// What a host program relies on: queries from several threads at once, and cancelling.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <future>

#include <vector>

#include "rayface/cast.hpp"
#include "rayface/count.hpp"
#include "rayface/sun.hpp"
#include "rayface/view_factors.hpp"
#include "support/backends.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(Embedding);

using Answer = std::vector<double>;
using Query = std::function<Answer(const Scene&, const Progress&)>;

template <class Range>
Answer answer(const Range& numbers) {
  return {numbers.begin(), numbers.end()};
}

Answer first_hits(const Scene& scene, const Progress& progress) {
  std::vector<Point> directions(20'000);
  for (std::size_t i = 0; i < directions.size(); ++i) {
    directions[i] = {1, std::sin(i), std::cos(0.3 * i)};
  }
  const Point origin{-1.5, 0, 0};
  const Rays rays{{origin.data(), directions.size(), 0}, directions};
  return answer(cast(scene, rays, {.progress = progress}).distance.view());
}

std::vector<Query> queries() {
  return {[](const Scene& scene, const Progress& progress) {
            return answer(count(scene, {.rays = 200, .progress = progress}).received_front);
          },
          [](const Scene& scene, const Progress& progress) {
            return answer(view_factors(scene, {.rays = 200, .progress = progress}).factors.view());
          },
          [](const Scene& scene, const Progress& progress) {
            const std::array<SunDirection, 1> noon{{{.toward = {1, 2, 3}}}};
            return sun(scene, noon, {Up::z}, {.sky_rays = 100, .progress = progress}).sun_hours;
          },
          first_hits};
}

struct Cancelled : std::exception {};

bool is_cancelled(const Query& query, const Scene& scene) try {
  query(scene, [](std::uint64_t /*done*/, std::uint64_t /*total*/) { throw Cancelled(); });
  return false;
} catch (const Cancelled&) {
  return true;
}

TEST_P(Embedding, ThreadsShareAFreshSceneWhileOthersCancel) {
  const Mesh mesh = scattered(100, 0.5, 1);
  const Scene shared = prepare(mesh);
  std::vector<std::future<Answer>> answers;
  std::vector<std::future<bool>> cancellations;
  for (const Query& query : queries()) {
    answers.push_back(std::async(std::launch::async, query, std::cref(shared), Progress{}));
    cancellations.push_back(std::async(std::launch::async, is_cancelled, query, std::cref(shared)));
  }

  const Scene alone = prepare(mesh);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    SCOPED_TRACE(i);
    const Answer expected = queries()[i](alone, {});
    EXPECT_EQ(answers[i].get(), expected);
    EXPECT_TRUE(cancellations[i].get());
    EXPECT_EQ(queries()[i](shared, {}), expected);
  }
}

}  // namespace
}  // namespace rayface::test
