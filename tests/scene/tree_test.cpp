#include "kernels/geometry/tree.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "io/reading.hpp"
#include "scene/tracer.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(Hierarchy);

/// What a walk through a whole tree finds.
struct Survey {
  int depth = 0;
  std::set<std::uint32_t> pairs;

  void walk(const Node* nodes, const Branch& branch, int level = 0) {
    depth = std::max(depth, level);
    if (is_leaf(branch.link)) {
      pairs.insert(pair_of(branch.link));
    } else if (level <= kMaxDepth) {
      for (int side = 0; side < 2; ++side) walk(nodes, nodes[branch.link][side], level + 1);
    }
  }
};

/// Whether boxes that all hold `point` lead from the branch down to the pair.
bool leads_to(const Node* nodes, const Branch& branch, std::uint32_t pair, const Vec3f& point) {
  if (largest(abs(point - branch.centre) - branch.half()) > 0) return false;
  if (is_leaf(branch.link)) return pair_of(branch.link) == pair;
  const Node& node = nodes[branch.link];
  return leads_to(nodes, node[0], pair, point) || leads_to(nodes, node[1], pair, point);
}

/// Of a lattice of points on each triangle, those that no walk would find.
int unreachable_points(const SceneView& scene) {
  constexpr int kSteps = 5;
  int lost = 0;
  for (std::uint32_t index = 0; index < 2 * scene.faces.pair_count; ++index) {
    const Triangle<float> t = scene.faces.triangle(index);
    for (int i = 0; i <= kSteps; ++i) {
      for (int j = 0; i + j <= kSteps; ++j) {
        const Vec3f point = t.a + ((t.b - t.a) * i + (t.c - t.a) * j) * (1.0F / kSteps);
        if (!leads_to(scene.tree.nodes, scene.tree.root, index / 2, point)) ++lost;
      }
    }
  }
  return lost;
}

void expect_shallow_and_complete(const SceneView& scene) {
  Survey survey;
  survey.walk(scene.tree.nodes, scene.tree.root);
  ASSERT_LE(survey.depth, kMaxDepth);
  EXPECT_EQ(survey.pairs.size(), scene.faces.pair_count);
  EXPECT_EQ(unreachable_points(scene), 0);
}

/// Checks a quick and a thorough tree by their rays, and on the CPU by their nodes too.
void expect_sound_tree(const Mesh& mesh) {
  const CountOptions options{.rays = 16};
  const HitTable without_tree(BackendTest::prepare(mesh, {.method = Method::brute}), options);
  for (const std::uint64_t expected_rays : {1, 1'000'000}) {
    SCOPED_TRACE(expected_rays);
    const Scene scene = BackendTest::prepare(mesh, {.expected_rays = expected_rays});
    if (!BackendTest::on_gpu()) expect_shallow_and_complete(scene.tracer().prepared().view());
    EXPECT_TRUE(same_hits({scene, options}, without_tree));
  }
}

template <class Make>
Shape series(int count, Make make) {
  Shape shape;
  for (int i = 0; i < count; ++i) shape += make(i);
  return shape;
}

Shape slanted_triangle() { return face_through({{1, -1, 0}, {0, 1, -1}, {-1, 0.5, 1}}); }

TEST_P(Hierarchy, HoldsOneTwoOrThreeFaces) {
  for (const int faces : {1, 2, 3}) expect_sound_tree(scattered(faces, 2, 1));
}

TEST_P(Hierarchy, HoldsScatteredFaces) { expect_sound_tree(scattered(1500, 1, 2)); }

TEST_P(Hierarchy, StaysShallowOnIdenticalBoxes) {
  expect_sound_tree(series(200, [](int /*i*/) { return slanted_triangle(); }));
}

TEST_P(Hierarchy, StaysShallowOnNestedBoxes) {
  expect_sound_tree(
      series(300, [](int i) { return slanted_triangle().scaled(std::pow(1.05, i)); }));
}

TEST_P(Hierarchy, StaysShallowOnGradedBoxesInARow) {
  expect_sound_tree(series(300, [](int i) {
    return slanted_triangle().moved({2, 0, 0}).scaled(std::pow(1.05, i));
  }));
}

TEST_P(Hierarchy, HoldsEveryPieceOfLongSlantedFaces) {
  expect_sound_tree(prism(disc(0.1, 0, 200).faces[0], 10).reversed().tilted(1));
}

TEST_P(Hierarchy, HoldsEveryPieceOfNearlyLevelFaces) {
  const Shape sheets = series(40, [](int i) {
    const double z = i / 20.0 - 1;
    return face_through({{-1, -1, z}, {1, 0.9, z + i * 1e-7}, {0.9, 1, z - i * 3e-8}});
  });
  expect_sound_tree(sheets + scattered(500, 0.05, 3));
}

TEST_P(Hierarchy, IsRefusedWhereTooManyUnequalFacesOverlap) {
  const auto heap = [](int faces) {
    return series(faces, [&](int i) { return square(1 + 1.0 * i / faces); });
  };
  EXPECT_THAT(input_error_of([&] { return prepare(heap(15'000)); }),
              testing::HasSubstr("past the limit of 10000"));
  EXPECT_NO_THROW(static_cast<void>(prepare(heap(15'000), {.method = Method::brute})));
  EXPECT_NO_THROW(static_cast<void>(prepare(heap(8'000) + square(2, 1, 60), {.expected_rays = 1})));
}

}  // namespace
}  // namespace rayface::test
