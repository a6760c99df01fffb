#include "mesh/polygon/triangulate.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <random>
#include <set>

#include "mesh/edge_balance.hpp"
#include "mesh/polygon/ear_clipping.hpp"
#include "mesh/polygon/flatten.hpp"
#include "mesh/polygon/vector.hpp"

namespace rayface {
namespace {

using polygon::Point2;
using testing::ElementsAre;
using Outline = std::vector<Point2>;
using Placement = std::function<Point(const Point2&)>;

Point on_floor(const Point2& p) { return {p[0], p[1], 0}; }
/// A rotation whose products are all rounded.
Point tilted(const Point2& p) {
  return {(2 * p[0] - p[1]) / 3, (2 * p[0] + 2 * p[1]) / 3, (2 * p[1] - p[0]) / 3};
}

void add_face(Mesh& mesh, const std::vector<Point>& corners) {
  for (const Point& corner : corners) {
    mesh.corners.push_back(mesh.vertices.size());
    mesh.vertices.push_back(corner);
  }
  mesh.face_starts.push_back(mesh.corners.size());
}

Mesh face_of(const std::vector<Point>& corners) {
  Mesh mesh;
  add_face(mesh, corners);
  return mesh;
}

Mesh placed(const Outline& outline, const Placement& place) {
  std::vector<Point> corners(outline.size());
  std::transform(outline.begin(), outline.end(), corners.begin(), place);
  return face_of(corners);
}

/// Triangles that span a face cover it exactly if none of them is turned over.
void expect_covered(const Outline& outline, const Placement& place = on_floor) {
  const Mesh mesh = placed(outline, place);
  const auto triangles = triangulate(mesh, false);
  ASSERT_TRUE(test::triangles_span_face(triangles, mesh.face(0)));
  double area = 0;
  double turned_over = 0;
  for (std::size_t i = 0; i < triangles.size(); i += 3) {
    const double part =
        polygon::turn(outline[triangles[i]], outline[triangles[i + 1]], outline[triangles[i + 2]]);
    area += part;
    turned_over -= std::min(part, 0.0);
  }
  ASSERT_LE(turned_over, 1e-12 * area) << testing::PrintToString(outline);
}

void expect_covered_from_every_corner(Outline outline) {
  for (std::size_t start = 0; start < outline.size(); ++start) {
    expect_covered(outline);
    expect_covered(outline, tilted);
    expect_covered(outline, [](const Point2& p) { return Point{p[1], 7, p[0]}; });
    expect_covered(outline, [](const Point2& p) { return Point{7, -p[0], p[1]}; });
    std::rotate(outline.begin(), outline.begin() + 1, outline.end());
  }
}

Point2 polar(double radius, double turns) {
  const double angle = 2 * std::numbers::pi * turns;
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

Outline star(int corners, const std::function<double(int)>& radius) {
  Outline outline;
  for (int i = 0; i < corners; ++i) outline.push_back(polar(radius(i), 1.0 * i / corners));
  return outline;
}

Outline random_star(int corners, std::mt19937& random) {
  return star(corners, [&](int) { return std::uniform_real_distribution(0.1, 1.0)(random); });
}

Outline comb(int teeth) {
  Outline outline = {{0, -1}, {2.0 * teeth, -1}};
  for (int tooth = teeth; tooth > 0; --tooth) {
    const double x = 2.0 * tooth;
    outline.insert(outline.end(), {{x, 1000}, {x - 1, 1000}, {x - 1, 0}, {x - 2, 0}});
  }
  return outline;
}

Outline spiral(int corners, double turns) {
  Outline outline(corners);
  for (int i = 0; i < corners / 2; ++i) {
    const double turn = 2 * turns * i / corners;
    outline[i] = polar(1.5 + turn, turn);
    outline[corners - 1 - i] = polar(1 + turn, turn);
  }
  return outline;
}

/// The rim of a random tree of unit squares. Where two squares meet without being joined, it runs
/// along itself, so it is full of bridges, slits, touching corners and straight corners.
Outline random_maze(int squares, std::mt19937& random) {
  const auto cell_of = [](const Point2& a, const Point2& b) {
    return Point2{a[0] + b[0] + b[1] - a[1], a[1] + b[1] + a[0] - b[0]};
  };
  Outline outline = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  std::set<Point2> taken = {{1, 1}};
  while (std::ssize(taken) < squares) {
    const std::size_t edge = random() % outline.size();
    const Point2 a = outline[edge];
    const Point2 b = outline[(edge + 1) % outline.size()];
    if (!taken.insert(cell_of(a, b)).second) continue;
    const auto pushed_out = [&](const Point2& p) {
      return Point2{p[0] + b[1] - a[1], p[1] + a[0] - b[0]};
    };
    outline.insert(outline.begin() + edge + 1, {pushed_out(a), pushed_out(b)});
  }
  return outline;
}

Outline without_straight_corners(const Outline& outline) {
  Outline kept;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Point2& before = outline[(i + outline.size() - 1) % outline.size()];
    const Point2& after = outline[(i + 1) % outline.size()];
    if (polygon::arms_dot(outline[i], before, after) >= 0) kept.push_back(outline[i]);
  }
  return kept;
}

Outline l_shape() { return {{2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}, {2, 0}}; }

Mesh square_with_corner_1_raised(double height, double scale = 1) {
  return face_of({{0, 0, 0}, {scale, 0, height * scale}, {scale, scale, 0}, {0, scale, 0}});
}

const auto kCutFrom0 = ElementsAre(0, 1, 2, 0, 2, 3);
const auto kCutFrom1 = ElementsAre(1, 2, 3, 1, 3, 0);

TEST(Triangulate, GivesNothingForAnEmptyMesh) {
  EXPECT_THAT(triangulate({}, false), ElementsAre());
}

TEST(Triangulate, KeepsFacesInOrder) {
  Mesh mesh = square_with_corner_1_raised(0);
  add_face(mesh, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  EXPECT_THAT(triangulate(mesh, false), ElementsAre(0, 1, 2, 0, 2, 3, 4, 5, 6));
}

TEST(Triangulate, CutsABentQuadAlongItsRidgeInAnyUnit) {
  for (const double scale : {1e-9, 1.0, 1e9}) {
    EXPECT_THAT(triangulate(square_with_corner_1_raised(0.002, scale), false), kCutFrom1);
    EXPECT_THAT(triangulate(square_with_corner_1_raised(-0.002, scale), false), kCutFrom0);
    EXPECT_THAT(triangulate(square_with_corner_1_raised(0.002, scale), true), kCutFrom0);
    EXPECT_THAT(triangulate(square_with_corner_1_raised(-0.002, scale), true), kCutFrom1);
  }
}

TEST(Triangulate, DoesNotTakeRoundingForABend) {
  EXPECT_THAT(triangulate(square_with_corner_1_raised(1e-5, 1000), false), kCutFrom0);
}

TEST(Triangulate, CutsABentConcaveQuadInsideWhateverTheRidge) {
  const Mesh dart = face_of({{1, 1, 0}, {0, 3, 0.1}, {0, 0, 0}, {3, 0, 0}});
  EXPECT_THAT(triangulate(dart, false), kCutFrom0);
  EXPECT_THAT(triangulate(dart, true), kCutFrom0);
}

TEST(Triangulate, CoversAConcaveQuad) {
  expect_covered_from_every_corner({{0, 0}, {3, 0}, {1, 1}, {0, 3}});
}

TEST(Triangulate, LeavesTheNotchOfAnLOpen) { expect_covered_from_every_corner(l_shape()); }

TEST(Triangulate, LeavesABridgedWindowOpen) {
  expect_covered_from_every_corner(
      {{0, 0}, {4, 0}, {4, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {3, 2}, {3, 1}, {1, 1}});
}

TEST(Triangulate, LeavesAHoleThatTouchesTheRimOpen) {
  expect_covered_from_every_corner(
      {{0, 0}, {2, 0}, {1, 1}, {3, 1}, {2, 0}, {4, 0}, {4, 3}, {0, 3}});
}

TEST(Triangulate, CoversTwoIslandsJoinedByALine) {
  expect_covered_from_every_corner(
      {{0, 0}, {1, 1}, {5, 1}, {4, 3}, {3, 2}, {5, 1}, {1, 1}, {0, 2}});
}

TEST(Triangulate, CoversAFaceWithRepeatedVerticesAndASpike) {
  expect_covered_from_every_corner(
      {{0, 0}, {0, 0}, {2, 0}, {2, 1}, {5, 4}, {2, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}});
}

TEST(Triangulate, MakesNoSliverAtStraightCorners) {
  for (const Outline& outline : {Outline{{0, 0}, {1, 0}, {2, 0}, {0, 9}},
                                 Outline{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 9}, {0, 9}}}) {
    const auto triangles = triangulate(placed(outline, on_floor), false);
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
      EXPECT_GE(polygon::turn(outline[triangles[i]], outline[triangles[i + 1]],
                              outline[triangles[i + 2]]),
                1);
    }
  }
}

TEST(Triangulate, WorksFarFromTheOrigin) {
  expect_covered(comb(20), [](const Point2& p) {
    return Point{500000.123 + 0.01 * p[0], 5000000.456 + 0.01 * p[1], 300};
  });
}

TEST(Triangulate, WorksInAnyUnit) {
  for (const double scale : {1e-300, 1e-6, 1e6, 1e300}) {
    expect_covered(l_shape(), [=](const Point2& p) {
      return Point{scale * p[0], scale * p[1], 0};
    });
  }
}

TEST(Triangulate, CoversRandomStars) {
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) expect_covered(random_star(4 + i % 80, random), tilted);
}

TEST(Triangulate, CoversRandomOutlinesThatRunAlongThemselves) {
  std::mt19937 random(2);
  for (int i = 0; i < 3000 && !HasFailure(); ++i) {
    const Outline maze = random_maze(2 + i % 60, random);
    expect_covered(maze);
    expect_covered(maze, tilted);
    expect_covered(without_straight_corners(maze));
  }
}

TEST(Triangulate, KeepsEveryEdgeOfRandomFacesThatCrossThemselves) {
  std::mt19937 random(3);
  for (int i = 0; i < 3000; ++i) {
    std::vector<Point> corners(3 + i % 40);
    for (Point& corner : corners) {
      for (double& x : corner) x = static_cast<double>(random() % (1 + i % 7));
    }
    const Mesh mesh = face_of(corners);
    ASSERT_TRUE(test::triangles_span_face(triangulate(mesh, i % 2 == 0), mesh.face(0)));
  }
}

/// The clipper gives up after a number of steps in proportion to the corners, so a face that it
/// finishes did not take quadratic time.
void expect_covered_without_giving_up(const Outline& outline) {
  const Mesh mesh = placed(outline, tilted);
  EXPECT_FALSE(polygon::clip_ears(polygon::flatten(mesh.vertices, mesh.face(0))).gave_up);
  expect_covered(outline);
}

TEST(Triangulate, CoversACombOf100000Corners) { expect_covered_without_giving_up(comb(25'000)); }

TEST(Triangulate, CoversASpiralOf100000Corners) {
  expect_covered_without_giving_up(spiral(100'000, 100));
}

TEST(Triangulate, CoversAStarOf100000Corners) {
  expect_covered_without_giving_up(star(100'000, [](int i) { return 1 + i % 2; }));
}

TEST(Triangulate, CoversARandomStarOf100000Corners) {
  std::mt19937 random(4);
  expect_covered_without_giving_up(random_star(100'000, random));
}

TEST(Triangulate, GivesUpOnAFaceThatTouchesItselfThousandsOfTimesAtOnePoint) {
  Outline flower = star(30'000, [](int i) { return i % 3 == 0 ? 0 : 1; });
  const polygon::Clipping clipping = polygon::clip_ears(flower);
  std::vector<std::uint32_t> face(flower.size());
  std::iota(face.begin(), face.end(), 0);
  EXPECT_TRUE(clipping.gave_up);
  EXPECT_TRUE(test::triangles_span_face(clipping.corners, face));
}

TEST(Triangulate, DoesNotDependOnTheThreadCount) {
  std::mt19937 random(5);
  Mesh mesh;
  for (int i = 0; i < 20'000; ++i)
    add_face(mesh, placed(random_star(3 + i % 6, random), tilted).vertices);
  const auto with_threads = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return triangulate(mesh, false); });
  };
  EXPECT_EQ(with_threads(1), with_threads(tbb::task_arena::automatic));
}

}  // namespace
}  // namespace rayface
