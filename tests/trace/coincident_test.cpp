// Searches skip the inner layers of coincident faces, which must still follow the coplanar rule.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "rayface/cast.hpp"
#include "rayface/sun.hpp"
#include "rayface/view_factors.hpp"
#include "scene/tracer.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::Each;
using testing::ElementsAre;

RAYFACE_BACKEND_SUITE(CoincidentFaces);

constexpr int kLayers = 100;

Shape level_triangle() { return face_through({{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}); }

/// Copies of a face that start at one corner after another, so that quads are cut both ways.
Shape copies_of(Shape face, int layers = kLayers) {
  Shape copies;
  for (int i = 0; i < layers; ++i) {
    copies += face;
    std::rotate(face.faces[0].begin(), face.faces[0].begin() + 1, face.faces[0].end());
  }
  return copies;
}

/// Faces `first`, `first + step` and so on each see the last of them ahead, and the next behind.
void expect_layers_in_order(const HitTable& two_sided, int first, int step, int behind = kEscaped) {
  for (int layer = 1; layer < kLayers; ++layer) {
    const int face = first + layer * step;
    EXPECT_THAT(two_sided.row(std::size_t{2} * face), Each(face - step));
    EXPECT_THAT(two_sided.row(2 * (face - step) + 1), Each(face));
  }
  EXPECT_THAT(two_sided.row(std::size_t{2} * first), Each(kEscaped));
  EXPECT_THAT(two_sided.row(2 * (first + (kLayers - 1) * step) + 1), Each(behind));
}

std::uint32_t searched_pairs(const Scene& scene) {
  return scene.tracer().prepared().view().faces.pair_count;
}

TEST_P(CoincidentFaces, RaysEndOnTheNextLayer) {
  for (const Shape& face : {level_triangle(), square(2), disc(1, 0, 5)}) {
    for (const Method method : {Method::bvh, Method::brute}) {
      const Scene scene = prepare(copies_of(face.tilted(1)), {.method = method});
      EXPECT_LE(searched_pairs(scene), 20);
      expect_layers_in_order({scene, {.rays = 16, .two_sided = true}}, 0, 1);
    }
  }
}

TEST_P(CoincidentFaces, ReversedCopiesAreLayersOfTheirOwn) {
  Shape both;
  for (const Polygon& face : copies_of(level_triangle()).faces) {
    both += face_through(face) + face_through(face).reversed();
  }
  const Scene scene = prepare(both);
  EXPECT_LE(searched_pairs(scene), 4);
  const HitTable hits(scene, {.rays = 16, .two_sided = true});
  expect_layers_in_order(hits, 0, 2, 2 * kLayers - 1);
  expect_layers_in_order(hits, 1, 2, 2 * kLayers - 2);
}

TEST_P(CoincidentFaces, AnswerAsTheirTopAndBottomDoFromOutside) {
  // With a smaller face on top, a larger one beneath, and a wall through all.
  const Shape around = unit_room().moved(splat(-0.5)).scaled(4) + square(0.5) + square(3) +
                       patch({0, -2, -1}, {0, 4, 0}, {0, 0, 2});
  const auto first = static_cast<int>(around.faces.size());
  const CountOptions options{.rays = 256, .two_sided = true};
  const Shape shape = around + copies_of(level_triangle());
  const HitTable deep(prepare(shape), options);
  HitTable shallow(prepare(around + copies_of(level_triangle(), 2)), options);
  std::ranges::replace(shallow.faces, first + 1, first + kLayers - 1);
  for (int row = 0; row < 2 * first; ++row) {
    EXPECT_TRUE(std::ranges::equal(deep.row(row), shallow.row(row))) << row;
  }
  EXPECT_TRUE(same_hits(deep, {prepare(shape, {.method = Method::brute}), options}));
}

TEST_P(CoincidentFaces, PatchesLieInTheOrderOfTheirParents) {
  // The parent of patch 0 is the largest, which puts it at the bottom.
  Mesh mesh = level_triangle().moved({5, 0, 0}) + copies_of(level_triangle());
  mesh.parents.resize(kLayers + 1);
  std::iota(mesh.parents.begin() + 1, mesh.parents.end(), 0);
  const HitTable hits(prepare(mesh), {.rays = 16});
  EXPECT_THAT(hits.row(1), Each(kLayers));
  EXPECT_THAT(hits.row(2), Each(kEscaped));
  EXPECT_THAT(hits.row(3), Each(2));
}

TEST_P(CoincidentFaces, GivenRaysCrossEveryLayer) {
  const std::vector<Point> origins{{0.1, 0.2, 1}, {0.1, 0.2, -1}, {0, 0, 1}};
  const std::vector<Point> directions{{0, 0, -1}, {0, 0, 1}, {0, 0, -1}};
  std::vector<std::int32_t> downward(kLayers);
  std::iota(downward.begin(), downward.end(), 0);
  for (const Method method : {Method::bvh, Method::brute}) {
    const Scene scene = prepare(copies_of(square(2)), {.method = method});
    EXPECT_THAT(cast(scene, {origins, directions}).face.view(), ElementsAre(0, kLayers - 1, 0));
    const Crossings all = cast_all(scene, {origins, directions});
    ASSERT_THAT(all.starts.view(), ElementsAre(0, kLayers, 2 * kLayers, 3 * kLayers));
    const std::span faces = all.hits.face.view();
    EXPECT_TRUE(std::ranges::equal(faces.first(kLayers), downward));
    EXPECT_TRUE(std::equal(downward.rbegin(), downward.rend(), faces.begin() + kLayers));
  }
}

TEST_P(CoincidentFaces, EmittedRaysCrossEveryLayerAhead) {
  constexpr std::uint64_t kRays = 8;
  const Counts counts = count(prepare(copies_of(square(2).tilted(1))),
                              {.rays = kRays, .two_sided = true, .hits = HitMode::all});
  for (std::uint64_t face = 0; face < kLayers; ++face) {
    EXPECT_EQ(counts.hit_back[2 * face], kRays * face);
    EXPECT_EQ(counts.hit_front[2 * face + 1], kRays * (kLayers - 1 - face));
  }
}

TEST_P(CoincidentFaces, OnlyTheTopLayerSeesTheSunAndTheSky) {
  const Scene scene = prepare(copies_of(square(2)));
  const std::vector<SunDirection> noon{{{0, 0, 1}}};
  const Sunlight light = sun(scene, noon, {Up::z}, {.rays = 16, .sky_rays = 16});
  const ViewFactors matrix = view_factors(scene, {.rays = 16});
  for (int face = 0; face < kLayers; ++face) {
    EXPECT_EQ(light.sunlit[face], face == 0 ? 1 : 0);
    EXPECT_EQ(light.sky_view[face], face == 0 ? 1 : 0);
    EXPECT_EQ(matrix.back.factors[face], face == 0 ? 0 : 1);
  }
}

}  // namespace
}  // namespace rayface::test
