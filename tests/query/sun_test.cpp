// The `sun` query: shadows and sky views with known answers, and its contract.
#include "rayface/sun.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "backend/cpu/cpu_backend.hpp"
#include "query/sun/directions.hpp"
#include "query/sun/gather_light.hpp"
#include "rayface/count.hpp"
#include "rayface/error.hpp"
#include "scene/tracer.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using Directions = std::vector<SunDirection>;

RAYFACE_BACKEND_SUITE(Sunshine);
using SunshineGpu = GpuTest;

constexpr Compass kZUp{Up::z};
constexpr std::uint64_t kMany = 16384;

Directions from_sky(double azimuth, double altitude) {
  return {{kZUp.toward({azimuth, altitude})}};
}

/// A spiral over the whole sphere, with unequal hours and weights.
Directions all_around(int count) {
  Directions directions;
  for (int i = 0; i < count; ++i) {
    const double altitude = std::asin(2 * (i + 0.5) / count - 1) / kDegree;
    directions.push_back({kZUp.toward({137.5 * i, altitude}), 0.1 * (1 + i % 3), 1.0 + i});
  }
  return directions;
}

testing::AssertionResult share_is(double share, double expected) {
  return is_about({static_cast<std::uint64_t>(std::llround(share * kMany)), kMany}, expected);
}

auto columns(const Sunlight& light) {
  return std::tie(light.sun_hours, light.sunlit, light.exposure, light.sky_view, light.ground_view,
                  light.sky_patches, light.sunlit_by_direction, light.exposure_by_direction,
                  light.rays);
}

/// Slivers, bent faces, layers and a face without area.
Shape tangle() {
  const Shape bent = face_through({{0, 0, 1}, {1, 0, 1.6}, {1, 1, 1}, {0, 1, 1.6}});
  const Shape flat = face_through({{0, 0, 0}, {1, 1, 1}, {2, 2, 2}});
  const Shape sliver = face_through({{0, 0, 0.5}, {1, 1, 0.5}, {0.5, 0.5 + 1e-8, 0.5}});
  return scattered(150, 0.5, 3) + bent + flat + sliver + square(3, -1, 2) + square(1, -1) +
         square(3, -1).reversed() + cuboid({0, 0, -1}, {0.4, 0.4, 0});
}

const SunOptions kEverything{
    .rays = 21, .sky_rays = 75, .two_sided = true, .sky_patches = true, .per_direction = true};

TEST_P(Sunshine, OpenFacesGetAllHoursAndTheCosine) {
  const Directions directions{
      {{0, 0, 5}, 2, 100}, {{0, -std::sqrt(3), 1}, 0.25, 800}, {{0, 1, -1}}};
  const Sunlight light = sun(prepare(square(1)), directions, kZUp, {.two_sided = true});
  EXPECT_EQ(light.daylight_hours, 2.25);
  EXPECT_THAT(light.sun_hours, ElementsAre(2.25, 0));
  EXPECT_THAT(light.sunlit, ElementsAre(1, 0));
  EXPECT_THAT(light.exposure, ElementsAre(DoubleNear(2 * 100 + 0.25 * 800 / 2, 1e-4), 0));
  EXPECT_THAT(light.sky_view, ElementsAre(1, 0));
  EXPECT_THAT(light.ground_view, ElementsAre(0, 1));
  EXPECT_EQ(light.rays, 2 * usual_sun_rays(3) + 2 * SunOptions{}.sky_rays);
}

TEST_P(Sunshine, ABoxShadesItsHeightOverTheTangentOfTheOpenGround) {
  const Shape site = square(10) + cuboid({-1, -1, 0}, {1, 1, 2});
  for (const Shape& shape : {site, site.scaled(1e-6), site.fanned().moved({5e5, 5e6, 0})}) {
    const Scene scene = prepare(shape);
    for (const double altitude : {30.0, 45.0, 90.0}) {
      const Sunlight light = sun(scene, from_sky(180, altitude), kZUp, {.rays = kMany});
      const double ground =
          shape.faces.size() > 7 ? (light.sunlit[0] + light.sunlit[1]) / 2 : light.sunlit[0];
      EXPECT_TRUE(share_is(ground, 1 - 4 / std::tan(altitude * kDegree) / 96));
    }
  }
  const Sunlight noon = sun(prepare(site), from_sky(180, 30), kZUp);
  EXPECT_THAT(std::span(noon.sunlit).subspan(1), ElementsAre(0, 0, 1, 0, 0, 1));
  EXPECT_NEAR(noon.exposure[3], std::cos(30 * kDegree), 1e-6);
}

TEST_P(Sunshine, ABallCastsAnEllipse) {
  const Scene scene = prepare(square(8) + sphere(1, 48).moved({0, -2, 2}));
  const SunOptions options{.rays = kMany, .faces = {.end = 1}};
  EXPECT_TRUE(share_is(sun(scene, from_sky(180, 40), kZUp, options).sunlit.at(0),
                       1 - std::numbers::pi / std::sin(40 * kDegree) / 64));
}

TEST_P(Sunshine, AConvexBodyNeverShadesItself) {
  const Scene scene = prepare(sphere(1, 12).tilted(5));
  const Directions directions = all_around(40);
  const Sunlight light = sun(scene, directions, kZUp, {.sky_rays = 0, .per_direction = true});
  EXPECT_THAT(light.sunlit_by_direction, Each(testing::AnyOf(0, 1)));
  EXPECT_EQ(light.rays, usual_sun_rays(40) * std::ranges::count(light.sunlit_by_direction, 1));
  EXPECT_GT(light.rays, 0);
}

TEST_P(Sunshine, NoLightLeaksIntoAClosedRoom) {
  Directions directions = all_around(200);
  for (const Point& along : {Point{1, 0, 0}, {1, 1, 0}, {0, 0, 1}, {1, 1, 1}})
    directions.push_back({along});
  const Shape slivers = prism({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {1 - 1e-8, 1, 0}, {0, 1, 0}}, 1);
  for (const Shape& room : {unit_room(3), unit_room(3).tilted(1), slivers.reversed().fanned()}) {
    const Sunlight light = sun(prepare(room), directions, kZUp, {.rays = 64});
    EXPECT_THAT(light.sun_hours, Each(0));
    EXPECT_THAT(light.sky_view, Each(0));
  }
}

TEST_P(Sunshine, CoplanarFacesFollowTheRuleOfCount) {
  const Shape layers = square(2) + square(1) + square(1) + square(2).reversed();
  const Sunlight light = sun(prepare(layers), from_sky(70, 20), kZUp, {.rays = kMany});
  EXPECT_THAT(light.sunlit, ElementsAre(1, 1, 0, 0));
}

TEST_P(Sunshine, EachTriangleOfABentFaceHasItsOwnCosine) {
  // Either way that it folds, one half of this quad is turned from the sun.
  const Scene scene = prepare(face_through({{0, 0, 0}, {1, 0, 1}, {1, 1, 0}, {0, 1, 1}}));
  const Sunlight light = sun(scene, Directions{{{1, 0, 0}}}, kZUp, {.rays = kMany});
  EXPECT_EQ(light.rays, kMany / 2 + SunOptions{}.sky_rays);
  EXPECT_NEAR(light.exposure[0], light.sunlit[0] / std::sqrt(3), 1e-6);
}

TEST_P(Sunshine, ATiltedPlaneSeesItsShareOfTheSky) {
  for (const double tilt : {0.0, 30.0, 90.0, 135.0, 180.0}) {
    for (const Compass compass : {kZUp, Compass{Up::y, 25}}) {
      const auto vector = [&](SkyPosition at) { return bit_cast<Vec3d>(compass.toward(at)); };
      const Scene scene = prepare(patch({}, vector({90, 0}), vector({0, tilt})));
      const Sunlight light = sun(scene, {}, compass, {.sky_rays = kMany});
      EXPECT_TRUE(share_is(light.sky_view[0], (1 + std::cos(tilt * kDegree)) / 2)) << tilt;
      EXPECT_EQ(light.sky_view[0] + light.ground_view[0], 1);
    }
  }
}

TEST_P(Sunshine, SkyAndGroundAreTheRaysThatEscapeInCount) {
  const Scene scene = prepare(tangle());
  const Sunlight light = sun(scene, {}, kZUp, {.sky_rays = 128, .seed = 7, .two_sided = true});
  const Counts counts = count(scene, {.rays = 128, .seed = 7, .two_sided = true});
  for (std::size_t row = 0; row < counts.rays.size(); ++row) {
    // Only a side that is wholly open shoots the same rays in both.
    const double area = scene.areas()[row / 2];
    const double open = area > 0 ? scene.open_areas(true)[row] / area : 1;
    EXPECT_NEAR((light.sky_view[row] + light.ground_view[row]) * open * 128, counts.escaped[row],
                open == 1 ? 0 : 12);
  }
}

TEST_P(Sunshine, SkyPatchesRunClockwiseFromNorthInBands) {
  const Shape east_wall = patch({}, {0, 1, 0}, {0, 0, 1});
  const SunOptions options{.sky_rays = 16 * kMany, .sky_patches = true};
  const std::vector<double> level = sun(prepare(square(1)), {}, kZUp, options).sky_patches;
  const std::vector<double> east = sun(prepare(east_wall), {}, kZUp, options).sky_patches;
  ASSERT_EQ(level.size(), kSkyPatches);
  std::size_t patch = 0;
  double floor = 0;
  for (const int count : {30, 30, 24, 24, 18, 12, 6, 1}) {
    const double top = std::min(floor + 12 * kDegree, 90 * kDegree);
    const double band = std::pow(std::sin(top), 2) - std::pow(std::sin(floor), 2);
    const double upright = (top - floor) / 2 + (std::sin(2 * top) - std::sin(2 * floor)) / 4;
    // The integral of the sine of the azimuth where that is positive, from -180° on.
    const auto eastward = [&](double place) {
      return 1 - std::cos(std::clamp(place * 360 / count, 0.0, 180.0) * kDegree);
    };
    for (int i = 0; i < count; ++i, ++patch) {
      EXPECT_NEAR(level[patch], band / count, 1e-4) << patch;
      EXPECT_NEAR(east[patch], upright * (eastward(i + 0.5) - eastward(i - 0.5)) / std::numbers::pi,
                  1e-4)
          << patch;
    }
    floor = top;
  }
}

TEST_P(Sunshine, DirectionsAddUpToTheTotals) {
  const Directions directions = all_around(9);
  const Sunlight light = sun(prepare(tangle()), directions, kZUp, kEverything);
  for (std::size_t row = 0; row < light.sunlit.size(); ++row) {
    double hours = 0;
    double exposure = 0;
    for (std::size_t i = 0; i < directions.size(); ++i) {
      const SunDirection& one = directions[i];
      hours += one.hours * light.sunlit_by_direction[row * 9 + i];
      exposure += one.hours * one.weight * light.exposure_by_direction[row * 9 + i];
    }
    EXPECT_NEAR(light.sun_hours[row], hours, 1e-6);
    EXPECT_NEAR(light.exposure[row], exposure, 1e-5);
  }
}

TEST_P(Sunshine, ARangeGivesThoseRowsOfTheWhole) {
  const Scene scene = prepare(tangle());
  // So many directions that the whole takes two batches of rows, and the range one.
  Directions directions = all_around(9);
  directions.resize(7000, {{0, 0, -1}});
  SunOptions options = kEverything;
  const Sunlight whole = sun(scene, directions, kZUp, options);
  options.faces = {.first = 2, .end = 1000, .step = 3};
  const Sunlight part = sun(scene, directions, kZUp, options);
  const auto rows_of = [&](const auto& column) {
    const std::size_t width = column.size() / scene.areas().size();
    std::decay_t<decltype(column)> rows;
    for (std::size_t face = 2; face < scene.areas().size(); face += 3) {
      rows.insert(rows.end(), &column[face * width], &column[face * width] + width);
    }
    return rows;
  };
  EXPECT_EQ(part.exposure, rows_of(whole.exposure));
  EXPECT_EQ(part.sky_patches, rows_of(whole.sky_patches));
  EXPECT_TRUE(part.sunlit_by_direction == rows_of(whole.sunlit_by_direction));
  options.faces = {.first = 1000};
  EXPECT_TRUE(sun(scene, directions, kZUp, options).sunlit.empty());
}

TEST_P(Sunshine, EitherMethodAndAnyThreadsGiveTheSameBits) {
  const auto run = [](const SceneOptions& options) {
    return sun(prepare(tangle(), options), all_around(31), kZUp, kEverything);
  };
  const Sunlight usual = run({});
  EXPECT_TRUE(columns(usual) == columns(run({.threads = 1, .method = Method::brute})));
}

TEST_P(Sunshine, ReportsProgressAndCanBeCancelled) {
  const Scene scene = prepare(square(1, 0, 2));
  std::vector<std::uint64_t> done;
  SunOptions options{.rays = 8, .sky_rays = 100};
  options.progress = [&](std::uint64_t now, std::uint64_t total) {
    EXPECT_EQ(total, 4 * (8 * 5 + 100));
    done.push_back(now);
  };
  static_cast<void>(sun(scene, all_around(10), kZUp, options));
  EXPECT_THAT(done, ElementsAre(4 * 8 * 5, 4 * (8 * 5 + 100)));
  options.progress = [](std::uint64_t, std::uint64_t) { throw std::logic_error("stop"); };
  EXPECT_THROW(static_cast<void>(sun(scene, all_around(10), kZUp, options)), std::logic_error);
}

TEST(SunshineCpu, EachInstructionSetGivesTheSameBits) {
  const Scene scene(tangle(), {.backend = Backend::cpu});
  const SunJob job(scene.areas().size(), all_around(31), kZUp, kEverything);
  const auto run = [&](InstructionSet set) {
    CpuBackend backend(set);
    return gather_light(backend, scene.tracer().prepared(),
                        scene.tracer().open_parts(kEverything.two_sided).emitters.view(), job);
  };
  const Sunlight plain = run(InstructionSet::baseline);
  for (const InstructionSet set : instruction_sets()) {
    EXPECT_TRUE(columns(plain) == columns(run(set))) << name_of(set);
  }
}

TEST(SunshineCpu, RefusesBadInputAndNamesTheDirection) {
  const Scene scene(square(1, 0, 16), {.backend = Backend::cpu});
  const auto fails = [&](const Directions& directions, const SunOptions& options,
                         const char* cause) {
    EXPECT_THAT([&] { return sun(scene, directions, kZUp, options); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  };
  const SunDirection zenith{{0, 0, 1}};
  fails({zenith, {{0, 0, 0}}}, {}, "direction 1: the direction is zero");
  fails({{{0, NAN, 1}}}, {}, "not finite");
  fails({{{0, 0, 1}, -1}}, {}, "hours");
  fails({{{0, 0, 1}, 1, INFINITY}}, {}, "weight");
  fails({{{0, 0, 1}, 1e200, 1e200}}, {}, "too large");
  fails({zenith}, {.rays = 0}, "at least one ray");
  fails({zenith}, {.rays = kMaxRays}, "past the limit");
  fails({zenith}, {.sky_rays = 0, .sky_patches = true}, "sky rays");
  fails({zenith}, {.faces = {.step = 0}}, "step");
  fails(Directions(1'000'000, zenith), {.per_direction = true}, "fewer directions");
}

TEST_F(SunshineGpu, GivesTheBitsOfTheCpuInBlocksOfAnyShape) {
  for (const Mesh& mesh : {Mesh(tangle()), sample_scene("neighbourhood")}) {
    const Scene cpu(mesh, {.backend = Backend::cpu});
    const Scene gpu(mesh, {.backend = Backend::cuda});
    for (const auto& [rays, count] : {std::pair{1, 301}, {5, 50}, {16, 77}, {200, 2}, {33, 6}}) {
      SunOptions options = kEverything;
      options.rays = rays;
      const Sunlight light = sun(gpu, all_around(count), kZUp, options);
      EXPECT_TRUE(columns(light) == columns(sun(cpu, all_around(count), kZUp, options))) << rays;
      EXPECT_GE(light.launch_stats.launches, 2);
    }
  }
}

}  // namespace
}  // namespace rayface::test
