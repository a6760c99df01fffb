#include "rayface/cast.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "query/ray_sets.hpp"
#include "rayface/error.hpp"
#include "support/backends.hpp"
#include "trace/reference.hpp"

namespace rayface::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatEq;
using testing::HasSubstr;
using testing::ThrowsMessage;

RAYFACE_BACKEND_SUITE(Cast);

TEST_P(Cast, GivesFaceDistanceAndSideForDirectionsOfAnyLength) {
  const Scene scene = prepare(square(2, 0) + square(2, 4));
  RaySet rays = one_ray({0, 0, 1}, {0, 0, -7}).add({0, 0, 1}, {0, 0, 1e-300});
  rays.add({0, 0, 1}, {1e300, 0, 0}).add({0.5, 0, 5}, {-0.75, 0, -1});
  const Hits hits = cast(scene, rays);
  EXPECT_THAT(listed(hits.face), ElementsAre(0, 1, kEscaped, 1));
  EXPECT_THAT(listed(hits.distance), ElementsAre(1, 3, kInfinity, FloatEq(1.25)));
  EXPECT_THAT(listed(hits.back), ElementsAre(0, 1, 0, 0));
}

TEST_P(Cast, AgreesWithATracerInDoublePrecision) {
  const Shape shape = scattered(200, 0.8, 1);
  const RaySet rays = random_rays(5000, 1.5);
  const Hits hits = cast(prepare(shape), rays);
  int compared = 0;
  for (std::size_t i = 0; i < rays.origins.size(); ++i) {
    const auto direction = bit_cast<Vec3d>(rays.directions[i]);
    const ReferenceRay ray{
        bit_cast<Vec3d>(rays.origins[i]), direction * (1 / length(direction)), {}};
    const auto expected = trace_reference(shape, ray, 1e-5);
    if (!expected) continue;
    ++compared;
    ASSERT_EQ(hits.face[i], expected->face) << "ray " << i;
    ASSERT_EQ(hits.back[i] != 0, expected->on_back) << "ray " << i;
  }
  EXPECT_GT(compared, 4900);
}

TEST_P(Cast, NoRayLeavesAClosedMeshThroughAnEdgeOrACorner) {
  for (const Shape& shape : {cuboid(splat(-1.0), splat(1.0), 4), sphere(1, 12).tilted(5)}) {
    const Scene scene = prepare(shape);
    for (const RaySet& rays :
         {aimed_at_borders(shape, {}), aimed_at_borders(shape, {0.1, -0.2, 0.3}),
          random_rays(50'000, 0.5)}) {
      EXPECT_THAT(listed(cast(scene, rays).back), Each(1));
      EXPECT_THAT(listed(occluded(scene, rays).blocked), Each(1));
    }
  }
}

TEST_P(Cast, FollowsTheCoplanarRule) {
  Shape shape = square(4) + square(2) + square(4).reversed();
  for (int copy = 0; copy < 12; ++copy) shape += square(1);
  RaySet rays;
  for (const double x : {1.5, 0.75, 0.25}) rays.add({x, 0.1, 1}, {0, 0, -1});
  rays.add({0.25, 0.1, -1}, {0, 0, 1});
  EXPECT_THAT(listed(cast(prepare(shape), rays).face), ElementsAre(0, 1, 3, 2));
}

TEST_P(Cast, DoesNotHitTheFacesThatASegmentJoins) {
  const Shape room = unit_room(3).tilted(2);
  const auto centre = [](const Polygon& quad) { return (quad[0] + quad[2]) * 0.5; };
  RaySet rays;
  for (std::size_t from = 0; from < room.faces.size(); ++from) {
    for (std::size_t to = 0; to < from / 9 * 9; ++to) {
      rays.add(centre(room.faces[from]), centre(room.faces[to]) - centre(room.faces[from]));
    }
  }
  const Scene scene = prepare(room);
  EXPECT_THAT(listed(occluded(scene, rays, {.segments = true}).blocked), Each(0));
  const Hits hits = cast(scene, rays);
  EXPECT_THAT(listed(hits.back), Each(0));
  EXPECT_THAT(listed(hits.face), Each(testing::Ne(kEscaped)));
}

TEST_P(Cast, StopsAtTheGreatestDistanceAndCanPassBacks) {
  const Scene scene = prepare(square(2, 2) + square(2, 4).reversed());
  const RaySet ray = one_ray({}, {0, 0, 3});
  EXPECT_EQ(cast(scene, ray, {.max_distance = 1.99}).face[0], kEscaped);
  EXPECT_EQ(cast(scene, ray, {.max_distance = 2.01}).face[0], 0);
  EXPECT_EQ(occluded(scene, ray, {.max_distance = 1.99}).blocked[0], 0);
  EXPECT_EQ(occluded(scene, ray, {.max_distance = 2.01}).blocked[0], 1);
  EXPECT_EQ(cast(scene, ray, {.fronts_only = true}).face[0], 1);
  EXPECT_EQ(cast(scene, ray, {.segments = true, .fronts_only = true}).face[0], kEscaped);
}

TEST_P(Cast, KeepsItsAimAtAnyScaleAndFromAnyDistance) {
  for (const double scale : {1e-6, 1.0, 1e6}) {
    const Vec3d far = Vec3d{500000.123, 5000000.456, 0} * scale;
    const Shape tiles = square(1, 0, 10).scaled(scale).moved(far);
    const Vec3d eye = far + Vec3d{3e7, -2e7, 6e7} * scale;
    RaySet rays;
    for (const Polygon& tile : tiles.faces) rays.add(eye, (tile[0] + tile[2]) * 0.5 - eye);
    const Hits hits = cast(prepare(tiles), rays);
    for (std::size_t i = 0; i < tiles.faces.size(); ++i) {
      ASSERT_EQ(hits.face[i], i) << "at scale " << scale;
      ASSERT_NEAR(hits.distance[i] / scale, 7e7, 20);
    }
  }
}

TEST_P(Cast, ReadsFloatsWithAnyStrideAndFillsTheCallersColumns) {
  const std::array<float, 3> eye{0, 0, 1};
  const std::array<float, 8> directions{0, 0, -1, 9, 0, 0, 1, 9};
  std::array<std::int32_t, 2> faces{};
  cast_into(prepare(square(1)), {{eye.data(), 2, 0}, {directions.data(), 2, 4}},
            {.face = faces.data()});
  EXPECT_THAT(faces, ElementsAre(0, kEscaped));
}

TEST_P(Cast, TakesNoRaysAndMeshesWithoutArea) {
  const Scene flat = prepare(face_through({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}));
  EXPECT_EQ(cast(flat, one_ray({1, 0, 1}, {0, 0, -1})).face[0], kEscaped);
  EXPECT_EQ(cast(flat, {}).face.size(), 0);
  EXPECT_THAT(listed(cast_all(flat, {}).starts), ElementsAre(0));
}

TEST_P(Cast, NamesTheFirstInvalidRay) {
  const Scene scene = prepare(square(1));
  for (const auto& [origin, direction] :
       {std::pair<Point, Point>{{}, {}}, {{0, NAN, 0}, {1, 0, 0}}, {{}, {1, 0, INFINITY}}}) {
    RaySet rays = random_rays(300'000, 1);
    for (const int i : {299'000, 270'001}) {
      rays.origins[i] = origin;
      rays.directions[i] = direction;
    }
    const auto names_it = ThrowsMessage<InputError>(HasSubstr("ray 270001 "));
    EXPECT_THAT([&] { return cast(scene, rays); }, names_it);
    EXPECT_THAT([&] { return cast_all(scene, rays); }, names_it);
    EXPECT_THAT([&] { return count_rays(scene, rays); }, names_it);
  }
}

TEST_P(Cast, RefusesHostMemoryThatIsCalledTheCards) {
  EXPECT_THROW(
      static_cast<void>(cast(prepare(square(1)), random_rays(4, 1), {.memory = Memory::device})),
      InputError);
}

TEST_P(Cast, CountsWhatItCastsOverSeveralHeavyBatches) {
  const Scene scene = prepare(scattered(20, 1, 4));
  const RaySet rays = random_rays(on_gpu() ? 5'000'001 : 600'001, 1);
  const Hits hits = cast(scene, rays);
  std::array<std::vector<std::uint64_t>, 2> expected;
  expected.fill(std::vector<std::uint64_t>(20));
  for (std::size_t i = 0; i < hits.face.size(); ++i) {
    if (hits.face[i] != kEscaped) ++expected.at(hits.back[i])[hits.face[i]];
  }
  const RayCounts counts = count_rays(scene, rays);
  EXPECT_EQ(listed(counts.received_front), expected[0]);
  EXPECT_EQ(listed(counts.received_back), expected[1]);
}

TEST_P(Cast, GivesTheBitsOfBruteForceOnTheCpu) {
  const Scene scene = prepare(contested_shape());
  const Scene plain(contested_shape(), {.backend = Backend::cpu, .method = Method::brute});
  for (const RaySet& rays :
       {random_rays(20'000, 4), camera_rays(151), aimed_at_borders(contested_shape(), {0, 0, 9})}) {
    EXPECT_TRUE(same_hits(cast(scene, rays), cast(plain, rays)));
    EXPECT_TRUE(listed(occluded(scene, rays).blocked) == listed(occluded(plain, rays).blocked));
    EXPECT_TRUE(same_hits(cast_all(scene, rays).hits, cast_all(plain, rays).hits));
  }
}

}  // namespace
}  // namespace rayface::test
