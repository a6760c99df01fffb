// A job in parts gives the bytes of a whole one.
#include "rayface/parts.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "rayface/error.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

RAYFACE_BACKEND_SUITE(Parts);

/// 48 faces, of which the last has no area.
Mesh clutter() {
  return square(3, -1, 4) + scattered(31, 0.9, 1) + face_through({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}});
}

/// Single faces in turn, runs of faces, and halves in the wrong order with an empty part.
const std::vector<std::vector<FaceRange>> kSplits{
    {{.step = 3}, {.first = 1, .step = 3}, {.first = 2, .step = 3}},
    {{.step = 7, .width = 5}, {.first = 5, .step = 7, .width = 2}},
    {{.first = 20}, {.first = 99}, {.end = 20}}};

template <class Options, class Query>
auto parts_of(const std::vector<FaceRange>& split, Options options, Query query) {
  std::vector<decltype(query(options))> parts;
  for (const FaceRange& faces : split) {
    options.faces = faces;
    parts.push_back(query(options));
  }
  return parts;
}

TEST_P(Parts, OfCountsAddUpToTheWhole) {
  const Scene scene = prepare(clutter());
  const auto query = [&](const CountOptions& options) { return count(scene, options); };
  for (const CountOptions& options :
       {CountOptions{.rays = 200}, {.rays = 77, .two_sided = true}, {.hits = HitMode::all}}) {
    for (const auto& split : kSplits) {
      EXPECT_TRUE(same_counts(merge(parts_of(split, options, query)), query(options)));
    }
  }
}

TEST_P(Parts, HaveTheirOwnRowsOfThePerRayTable) {
  const Scene scene = prepare(clutter());
  const HitTable whole(scene, {.rays = 50, .two_sided = true});
  const HitTable part(scene, {.rays = 50, .two_sided = true, .faces = {3, 11, 7, 2}});
  std::vector<std::int32_t> expected;
  for (const int row : {6, 7, 8, 9, 20, 21}) {
    expected.insert(expected.end(), whole.row(row).begin(), whole.row(row).end());
  }
  EXPECT_EQ(part.faces, expected);
  EXPECT_EQ(total(part.counts.rays), 6 * 50);
}

TEST_P(Parts, ReportTheirOwnProgress) {
  std::vector<std::uint64_t> last;
  const auto note = [&](std::uint64_t done, std::uint64_t all) { last = {done, all}; };
  static_cast<void>(count(prepare(clutter()), {.rays = 10, .progress = note, .faces = {.end = 4}}));
  EXPECT_THAT(last, ElementsAre(40, 40));
}

Sunlight shine(const Scene& scene, const SunOptions& options) {
  const std::vector<SunDirection> directions{{{0, 1, 1}}, {{1, 0, 2}, 0.3}, {{0, 0, -1}}};
  return sun(scene, directions, {Up::z}, options);
}

auto columns_of(const Sunlight& light) {
  return std::tie(light.two_sided, light.daylight_hours, light.sun_hours, light.sunlit,
                  light.exposure, light.sky_view, light.ground_view, light.sky_patches,
                  light.sunlit_by_direction, light.exposure_by_direction);
}

TEST_P(Parts, OfSunlightFallIntoPlace) {
  const Scene scene = prepare(clutter());
  const auto query = [&](const SunOptions& options) { return shine(scene, options); };
  for (const SunOptions& options :
       {SunOptions{.sky_rays = 0},
        {.two_sided = true, .sky_patches = true, .per_direction = true}}) {
    const Sunlight whole = query(options);
    for (const auto& split : kSplits) {
      const Sunlight merged = merge(parts_of(split, options, query));
      EXPECT_EQ(columns_of(merged), columns_of(whole));
      EXPECT_EQ(merged.rays, whole.rays);
    }
  }
}

TEST(Merge, RefusesPartsThatDoNotBelongTogether) {
  const Scene scene(clutter(), {.backend = Backend::cpu});
  const auto refusal = [](const char* words) {
    return ThrowsMessage<InputError>(HasSubstr(words));
  };
  const Sunlight low = shine(scene, {.faces = {.end = 24}});
  const Sunlight high = shine(scene, {.faces = {.first = 24}});
  const Sunlight skyless = shine(scene, {.sky_rays = 0, .faces = {.first = 24}});
  EXPECT_THAT([&] { return merge({low, low}); }, refusal("face 0 is in 2 of the parts"));
  EXPECT_THAT([&] { return merge(std::vector{high}); }, refusal("face 0 is in 0 of the parts"));
  EXPECT_THAT([&] { return merge({low, skyless}); }, refusal("not of one job"));

  const Counts other = count(Scene(unit_room(), {.backend = Backend::cpu}));
  EXPECT_THAT([&] { return merge({count(scene), other}); }, refusal("not of one job"));
  EXPECT_THAT([] { return merge(std::vector<Counts>{}); }, refusal("no parts"));
  EXPECT_THAT([&] { return count(scene, {.faces = {.step = 0}}); }, refusal("step"));
  EXPECT_THAT([&] { return count(scene, {.faces = {.step = 2, .width = 3}}); }, refusal("width"));
}

TEST(FacesOfWorker, GiveEachWorkerItsShareOfEveryWallOfManyBoxes) {
  constexpr std::uint64_t kBoxes = 6000;
  for (const std::uint32_t workers : {2, 3, 6}) {
    for (std::uint32_t worker = 0; worker < workers; ++worker) {
      const FaceRange range = faces_of_worker(6 * kBoxes, worker, workers);
      std::array<double, 6> walls{};
      for (std::uint64_t run = range.first; run < 6 * kBoxes; run += range.step) {
        for (auto face = run; face < std::min(run + range.width, 6 * kBoxes); ++face) {
          walls[face % 6] += static_cast<double>(workers) / kBoxes;
        }
      }
      EXPECT_THAT(walls, testing::Each(testing::DoubleNear(1, 0.15))) << worker << "/" << workers;
    }
  }
  EXPECT_THROW(static_cast<void>(faces_of_worker(10, 2, 2)), InputError);
}

}  // namespace
}  // namespace rayface::test
