#include <gmock/gmock.h>

#include "query/ray_sets.hpp"
#include "rayface/error.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"

namespace rayface::test {
namespace {

using testing::Each;
using testing::ElementsAre;

RAYFACE_BACKEND_SUITE(AllCrossings);

/// For each ray, its crossings of backs less those of fronts.
std::vector<int> net_exits(const Crossings& crossings) {
  std::vector<int> net(crossings.starts.size() - 1);
  for (std::size_t ray = 0; ray < net.size(); ++ray) {
    for (auto row = crossings.starts[ray]; row < crossings.starts[ray + 1]; ++row) {
      net[ray] += crossings.hits.back[row] != 0 ? 1 : -1;
    }
  }
  return net;
}

TEST_P(AllCrossings, ASharedEdgeADiagonalAVertexAndARimCountOnce) {
  for (const Shape& grid : {square(4, 0, 4), square(4, 0, 4).fanned()}) {
    RaySet rays;
    for (int x = -4; x <= 4; ++x) {
      for (int y = -4; y <= 4; ++y) rays.add({x / 2.0, y / 2.0, 1}, {0, 0, -1});
    }
    const Scene scene = prepare(grid);
    EXPECT_TRUE(same_hits(cast_all(scene, rays).hits, cast(scene, rays)));
  }
}

TEST_P(AllCrossings, RaysThroughTheBordersOfASolidLeaveItOnceMoreThanTheyEnter) {
  const Shape notched =
      prism({{-1, -1, 0}, {3, -1, 0}, {3, 1, 0}, {1, 1, 0}, {1, 3, 0}, {-1, 3, 0}}, 2)
          .moved({0, 0, -1});
  for (const Shape& solid : {cuboid(splat(-1.0), splat(1.0), 4), sphere(1, 9).fanned(), notched}) {
    const Scene scene = prepare(solid);
    EXPECT_THAT(net_exits(cast_all(scene, aimed_at_borders(solid, {}))), Each(1));
    EXPECT_THAT(net_exits(cast_all(scene, aimed_at_borders(solid, {0, 0, 4}))), Each(0));
  }
}

TEST_P(AllCrossings, LayersComeInTheOrderOfTheCoplanarRule) {
  const Scene scene =
      prepare(square(4).reversed() + square(4) + square(2) + square(2) + square(1, 1));
  const Crossings crossings = cast_all(scene, one_ray({0, 0, 2}, {0, 0, -1}));
  EXPECT_THAT(listed(crossings.hits.face), ElementsAre(4, 2, 3, 1, 0));
  EXPECT_THAT(listed(crossings.hits.distance), ElementsAre(1, 2, 2, 2, 2));
  EXPECT_THAT(listed(crossings.hits.back), ElementsAre(0, 0, 0, 0, 1));
}

TEST_P(AllCrossings, TheFirstIsTheFirstHitAndNoFaceComesTwice) {
  const Scene scene = prepare(contested_shape());
  const RaySet rays = random_rays(100'000, 1);
  const Hits first = cast(scene, rays);
  const Crossings all = cast_all(scene, rays);
  for (std::size_t ray = 0; ray < first.face.size(); ++ray) {
    const auto size = all.starts[ray + 1] - all.starts[ray];
    const auto faces = all.hits.face.view().subspan(all.starts[ray], size);
    ASSERT_EQ(faces.empty() ? kEscaped : faces[0], first.face[ray]) << "ray " << ray;
    ASSERT_TRUE(std::ranges::is_sorted(all.hits.distance.view().subspan(all.starts[ray], size)));
    for (const std::int32_t face : faces) ASSERT_EQ(std::ranges::count(faces, face), 1);
  }
  const RayCounts counts = count_rays(scene, rays, HitMode::all);
  EXPECT_EQ(total(counts.received_back.view()), std::ranges::count(all.hits.back.view(), 1));
  EXPECT_EQ(total(counts.received_front.view()), std::ranges::count(all.hits.back.view(), 0));
}

TEST_P(AllCrossings, HeavyRaysCrossThousandsOfFaces) {
  constexpr int kSheets = 3000;
  Shape pile;
  for (int i = 0; i < kSheets; ++i) pile += square(kSheets, i);
  RaySet rays;
  for (int i = 0; i < 1500; ++i) rays.add({0.5, i / 7.0, -1}, {0, 0, 1});
  const Scene scene = prepare(pile);
  EXPECT_THAT(listed(count_rays(scene, rays, HitMode::all).received_back), Each(1500));
  const Crossings crossings = cast_all(scene, one_ray({0.5, 0, -1}, {0, 0, 1}));
  ASSERT_EQ(crossings.hits.face.size(), kSheets);
  EXPECT_TRUE(std::ranges::is_sorted(crossings.hits.face.view()));
}

TEST_P(AllCrossings, CountPassesTheFacesOwnRaysThroughNestedShells) {
  const auto box = [](double half) { return cuboid(splat(-half), splat(half)); };
  const Shape shells = (box(1) + box(2) + box(3).reversed()).tilted(1);
  const Counts counts = count(prepare(shells), {.rays = 5000, .hits = HitMode::all});
  for (int face = 0; face < 12; ++face) {
    EXPECT_EQ(counts.hit_back[face], face < 6 ? 5000 : 0);
    EXPECT_EQ(counts.hit_front[face], 5000);
  }
  EXPECT_THAT(counts.escaped, Each(0));
  EXPECT_EQ(total(counts.received_front), total(counts.hit_front));
  EXPECT_EQ(total(counts.received_back), total(counts.hit_back));
}

TEST_P(AllCrossings, CountIsThatOfFirstHitsWhereNoRayHasASecond) {
  const Scene scene = prepare(unit_room(3).tilted(4));
  EXPECT_TRUE(same_counts(count(scene, {.rays = 999, .two_sided = true, .hits = HitMode::all}),
                          count(scene, {.rays = 999, .two_sided = true})));
}

TEST_P(AllCrossings, CountGivesTheBitsOfBruteForceOnTheCpu) {
  const Scene plain(contested_shape(), {.backend = Backend::cpu, .method = Method::brute});
  const CountOptions options{.rays = 100, .hits = HitMode::all};
  EXPECT_TRUE(same_counts(count(prepare(contested_shape()), options), count(plain, options)));
}

TEST_P(AllCrossings, DoNotFitThePerRayTable) {
  const CountOptions options{.per_ray = [](auto /*faces*/) {}, .hits = HitMode::all};
  EXPECT_THROW(static_cast<void>(count(prepare(square(1)), options)), InputError);
}

}  // namespace
}  // namespace rayface::test
