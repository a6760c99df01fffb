// Faces that touch: which points are buried, and that no ray leaves or passes one.
#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "mesh/rounding.hpp"
#include "rayface/patches.hpp"
#include "scene/tracer.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(Touching);

/// Shapes as the objects of one mesh, named by their numbers.
struct Objects {
  std::vector<Shape> shapes;

  [[nodiscard]] Mesh mesh(const std::function<Shape(const Shape&)>& pose) const {
    Shape all;
    Labels labels;
    for (const Shape& shape : shapes) {
      all += shape;
      labels.of_face.resize(all.faces.size(), labels.names.size());
      labels.names.push_back(std::to_string(labels.names.size()));
    }
    Mesh mesh = pose(all);
    mesh.objects = std::move(labels);
    return mesh;
  }

  /// Calls `check(Scene)` level, tilted, with six decimals, with four, and as floats far away.
  template <class Check>
  void in_each_pose(Check check) const {
    const auto as_floats = [](const Vec3d& p) { return convert<double>(convert<float>(p)); };
    const std::vector<std::function<Shape(const Shape&)>> poses{
        [](const Shape& s) { return s; }, [](const Shape& s) { return s.tilted(1); },
        [](const Shape& s) { return s.tilted(2).rounded(); },
        [](const Shape& s) { return s.tilted(3).scaled(0.01).rounded().scaled(100); },
        [&](const Shape& s) {
          return s.tilted(4).moved({300, -200, 50}).mapped(as_floats);
        }};
    for (std::size_t i = 0; i < poses.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "pose " << i);
      Mesh posed = mesh(poses[i]);
      if (i == 3) posed.rounding = {5e-5, 5e-5, 5e-5};  // Scaling has hidden the digits.
      check(BackendTest::prepare(std::move(posed)));
    }
  }
};

template <class T>
double sum_of_object(const Scene& scene, std::span<const T> of_face, std::uint32_t object) {
  double sum = 0;
  for (std::size_t face = 0; face < of_face.size(); ++face) {
    if (scene.mesh().objects.of_face[face] == object) sum += static_cast<double>(of_face[face]);
  }
  return sum;
}

void expect_open_areas(const Objects& objects, const std::vector<double>& expected) {
  objects.in_each_pose([&](const Scene& scene) {
    for (std::uint32_t object = 0; object < expected.size(); ++object) {
      EXPECT_NEAR(sum_of_object(scene, scene.open_areas(), object), expected[object],
                  1e-3 * expected[object])
          << "object " << object;
    }
  });
}

Shape room_from(const Vec3d& low, const Vec3d& high, int cells = 1) {
  return cuboid(low, high, cells).reversed();
}

/// A cuboid without its bottom.
Shape hood(const Vec3d& low, const Vec3d& high) {
  Shape shape = cuboid(low, high);
  shape.faces.erase(shape.faces.begin() + 4);
  return shape;
}

TEST_P(Touching, ABoxAndTheFloorBuryEachOtherWhereTheyMeet) {
  for (const int cells : {1, 3, 8}) {
    const Objects objects{{room_from({0, 0, 0}, {4, 4, 3}, cells), cuboid({1, 1, 0}, {2, 3, 1})}};
    expect_open_areas(objects, {80 - 2, 10 - 2});
    objects.in_each_pose([](const Scene& scene) {
      const Counts counts = count(scene, {.rays = 256});
      const std::size_t bottom = scene.mesh().face_count() - 2;
      EXPECT_EQ(total(counts.escaped), 0U);
      EXPECT_EQ(counts.hit_back[bottom], 256U);
    });
  }
}

TEST_P(Touching, NoRayLeavesARoomFromFurnitureInANicheOrAcrossTheWholeFloor) {
  const Shape room = room_from({0, 0, 0}, {4, 4, 3});
  for (const Shape& furniture : {cuboid({0, 0, 0}, {1, 4, 3}), cuboid({0, 0, 0}, {4, 4, 1})}) {
    Objects{{room, furniture}}.in_each_pose(
        [](const Scene& scene) { EXPECT_EQ(total(count(scene).escaped), 0U); });
  }
}

TEST_P(Touching, ABoxAmongItsEqualsStandsOnTheFloorToo) {
  Objects objects{{room_from({-1, -1, 0}, {4, 4, 3})}};
  for (const double x : {0, 1, 2}) {
    for (const double y : {0, 1, 2}) objects.shapes.push_back(cuboid({x, y, 0}, {x + 1, y + 1, 1}));
  }
  expect_open_areas(objects, {110 - 9, 3, 2, 3, 2, 1, 2, 3, 2, 3});
  objects.in_each_pose([](const Scene& scene) { EXPECT_EQ(total(count(scene).escaped), 0U); });
}

TEST_P(Touching, WhatIsInsideASolidIsBuried) {
  const Shape ground = square(10);
  expect_open_areas({{ground, hood({0, 0, 0}, {2, 2, 2})}}, {96, 20});
  expect_open_areas({{ground, cuboid({0, 0, -1}, {2, 2, 2})}}, {96, 32});
  expect_open_areas({{cuboid({0, 0, 0}, {2, 2, 2}), cuboid({1, 1, 1}, {3, 3, 3})}}, {21, 21});
  expect_open_areas({{ground, hood({0, 0, 0}, {2, 2, 2}), cuboid({1, 0.5, 0.5}, {3, 1.5, 1.5})}},
                    {96, 19, 5});
  // The small ones see each other's fronts.
  expect_open_areas(
      {{cuboid({0, 0, 0}, {5, 3, 3}), cuboid({1, 1, 1}, {2, 2, 2}), cuboid({3, 1, 1}, {4, 2, 2})}},
      {78, 0, 0});
}

TEST_P(Touching, WhatIsOnlyNearOrUnderASheetIsOpen) {
  expect_open_areas({{square(10), square(9, 0.1)}}, {100, 81});
  expect_open_areas({{square(10), hood({0, 0, 0.1}, {2, 2, 2})}}, {100, 19.2});
  expect_open_areas({{square(4), square(4).reversed(), patch({0, -1, 0}, {0, 2, 0}, {0, 0, 1})}},
                    {16, 16, 2});
}

TEST_P(Touching, ARoomWithinABuildingsEnvelopeLeavesBothOpen) {
  const Shape envelope = cuboid({0, 0, 0}, {8, 4, 3});
  expect_open_areas({{envelope, envelope.reversed()}}, {136, 136});
  expect_open_areas({{envelope, room_from({0, 0, 0}, {3, 3, 3})}}, {136, 54});
  // The envelope stands on the ground, with a sign on its edge and a box in its room.
  expect_open_areas({{square(20), envelope, envelope.reversed(), cuboid({7, 1, 0}, {8, 2, 1}),
                      patch({0, 0, 2}, {1, 0, 0}, {0, 0, 1})}},
                    {368, 103, 134, 4, 1});
}

TEST_P(Touching, AHeaterAgainstAPartitionIsNotSeenFromTheNextRoom) {
  const Objects objects{{room_from({0, 0, 0}, {4, 4, 3}), room_from({4, 0, 0}, {8, 4, 3}, 5),
                         cuboid({3.8, 1, 0.5}, {4, 3, 1.5})}};
  expect_open_areas(objects, {78, 80, 3.2});
  objects.in_each_pose([](const Scene& scene) {
    const Counts counts = count(scene, {.rays = 2048, .faces = {.first = 6, .end = 156}});
    EXPECT_TRUE(all_end_on_fronts(counts));
    EXPECT_EQ(sum_of_object(scene, std::span(counts.received_front), 1), total(counts.rays));
  });
}

TEST_P(Touching, TheSmallerRegionLiesOnTopHoweverEitherIsMeshed) {
  for (const auto& [wall_cells, window_cells] :
       {std::pair{1, 1}, {10, 1}, {1, 7}, {10, 3}, {4, 2}}) {
    const Shape wall = square(4, 0, wall_cells);
    const Shape window = square(2, 0, window_cells);
    expect_open_areas({{wall, window}}, {12, 4});
    expect_open_areas({{window.fanned(), wall.fanned()}}, {4, 12});
  }
  // Strips of unlike cells are one region, though they share no edge.
  Shape strips;
  for (int i = 0; i < 4; ++i) strips += patch({-2, i - 2.0, 0}, {4, 0, 0}, {0, 1, 0}, 2 + i);
  expect_open_areas({{strips, square(3)}}, {7, 9});
}

TEST_P(Touching, AnOverlayWithoutANameStaysOnTopAlongALineOfTheMesh) {
  const Scene scene = prepare(square(4, 0, 4) + patch({-1, -0.7, 0}, {1.5, 0, 0}, {0, 2, 0}));
  EXPECT_EQ(scene.open_areas()[16], 3);
}

TEST_P(Touching, TheRoundedCapsOfAPipeAreBuriedInTheWalls) {
  const Shape pipe = prism(disc(0.05, 0, 32).faces[0], 3);
  for (const int seed : {1, 2, 3, 4}) {
    Mesh mesh = (pipe + room_from({-2, -1, 0}, {1, 3, 3})).tilted(seed).scaled(0.01).rounded();
    const Scene scene = prepare(std::move(mesh));
    EXPECT_THAT(scene.open_areas().first(2), testing::Each(0));
    EXPECT_EQ(total(count(scene).escaped), 0U);
  }
}

TEST_P(Touching, PatchesKeepTheOrderAndTheRoundingOfTheirFaces) {
  const Mesh mesh = Objects{{square(0.04), square(0.02)}}.mesh(
      [](const Shape& s) { return s.tilted(1).rounded(); });
  const Scene scene = prepare(subdivide(mesh, 0.003));
  EXPECT_NEAR(sum_of_object(scene, scene.open_areas(), 0), 12e-4, 1e-6);
  EXPECT_NEAR(sum_of_object(scene, scene.open_areas(), 1), 4e-4, 1e-6);
}

TEST_P(Touching, OfEqualRegionsTheNamesDecideAndNotTheOrderOfTheFile) {
  Mesh mesh =
      Objects{{square(1), square(1, 0, 3)}}.mesh([](const Shape& s) { return s.tilted(1); });
  const double first = prepare(mesh).open_areas()[0];
  std::swap(mesh.objects.names[0], mesh.objects.names[1]);
  EXPECT_NEAR(first + prepare(mesh).open_areas()[0], 1, 1e-9);
}

TEST_P(Touching, TwoSidedOnlyWhatLiesAgainstAFaceIsBuried) {
  const Scene scene =
      prepare(square(4) + cuboid({0, 0, 0}, {1, 1, 1}) + square(0.5).moved({-1, -1, 0}));
  const std::span<const double> open = scene.open_areas(true);
  using testing::DoubleNear;
  EXPECT_THAT(open.first(2), testing::ElementsAre(DoubleNear(14.75, 1e-9), 16));
  EXPECT_THAT(open.subspan(10), testing::ElementsAre(0, 1, 1, 1, 0.25, 0));
}

TEST_P(Touching, PlatesAMillimetreApartInALargeSiteSeeEachOther) {
  for (const double site : {1e3, 1e5}) {
    const Shape plates = square(1) + square(1, 1e-3).reversed();
    for (const Shape& posed : {plates, plates.tilted(1).moved({0.4 * site, 0.3 * site, 0})}) {
      const Scene scene = prepare(posed.moved({0, 0, 10}) + square(site, 0, 8));
      const HitTable hits(scene, {.rays = 1 << 14, .faces = {.end = 2}});
      // Single precision blurs the rim in the larger site.
      EXPECT_TRUE(is_about(hits.share(0, 1), 0.998, site > 1e3 ? 2e-3 : 0)) << site;
      EXPECT_EQ(scene.open_areas()[0], scene.areas()[0]);
    }
  }
}

TEST_P(Touching, TreeAndBruteForceFindTheSameOpenAreas) {
  const Shape shape = (room_from(splat(-1.0), splat(1.0), 3) + scattered(60, 1, 1) +
                       sphere(0.5, 5) + cuboid({0, 0, -1}, {1, 0.7, 0}) + square(1, -1))
                          .tilted(1)
                          .rounded();
  for (const bool two_sided : {false, true}) {
    const Scene brute(shape, {.backend = Backend::cpu, .method = Method::brute});
    EXPECT_TRUE(
        std::ranges::equal(prepare(shape).open_areas(two_sided), brute.open_areas(two_sided)));
  }
}

TEST_P(Touching, OpenAreasFollowAMove) {
  Scene scene = prepare(square(4) + square(1));
  EXPECT_NEAR(scene.open_areas()[0], 15, 1e-9);
  const Mesh moved = square(4) + square(1, 1);
  scene.move_vertices(moved.vertices);
  EXPECT_EQ(scene.open_areas()[0], 16);
}

TEST(Rounding, IsFoundFromTheDigitsOfTheCoordinates) {
  using testing::Each;
  const Shape box = cuboid({0, 0, 0}, {3, 2, 1}).tilted(1);
  const auto as_floats = [](const Vec3d& p) { return convert<double>(convert<float>(p)); };
  EXPECT_THAT(rounding_of(box), Each(testing::Lt(1e-13)));
  EXPECT_THAT(rounding_of(box.scaled(0.02).rounded()), Each(testing::DoubleNear(5e-7, 1e-8)));
  EXPECT_THAT(rounding_of(box.moved(splat(300.0)).mapped(as_floats)),
              Each(testing::DoubleNear(1.8e-5, 1e-6)));
  EXPECT_THAT(rounding_of(prism({{0, 0, 0}, {4, 0, 0}, {2, 1.5, 0}}, 10.001)), Each(0));
}

}  // namespace
}  // namespace rayface::test
