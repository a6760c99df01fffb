#include <gmock/gmock.h>

#include <map>

#include "rayface/error.hpp"
#include "rayface/patches.hpp"
#include "rayface/surfaces.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Visit>
void for_each_edge(const Mesh& mesh, Visit visit) {
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const auto corners = mesh.face(face);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      visit(mesh.vertices[corners[i]], mesh.vertices[corners[(i + 1) % corners.size()]]);
    }
  }
}

double longest_edge(const Mesh& mesh) {
  double longest = 0;
  for_each_edge(mesh, [&](const Point& a, const Point& b) {
    longest = std::max(longest, length(bit_cast<Vec3d>(a) - bit_cast<Vec3d>(b)));
  });
  return longest;
}

/// The edges that no other runs back along, bit for bit.
std::size_t open_edges(const Mesh& mesh) {
  std::map<std::pair<Point, Point>, int> balance;
  for_each_edge(mesh, [&](const Point& a, const Point& b) {
    ++balance[{a, b}];
    --balance[{b, a}];
  });
  return std::ranges::count_if(balance, [](const auto& edge) { return edge.second > 0; });
}

std::vector<double> face_areas(const Scene& scene) {
  const Table table = Surfaces(scene.mesh(), scene.areas(), GroupBy::face, false).table({});
  const auto areas = std::get<Values<double>>(table["area"]).view();
  return {areas.begin(), areas.end()};
}

Vec3d twist(const Vec3d& p) { return {p.x + 0.3 * p.y * p.z, p.y, p.z + 0.2 * p.x * p.y}; }

/// Closed and facing inward: with concave, round, bent, blunt and needle-thin faces.
std::vector<Shape> awkward_rooms() {
  const Polygon ell{{2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}, {0, 0, 0}, {2, 0, 0}};
  return {prism(ell, 0.7).reversed().tilted(1),
          prism(disc(1, 0, 48).faces[0], 0.1).reversed(),
          unit_room().mapped(twist),
          unit_room().fanned().tilted(2),
          prism({{0, 0, 0}, {2, 0, 0}, {0.7, 0.002, 0}}, 1).reversed().tilted(3),
          prism({{0, 0, 0}, {2, 0, 0}, {1.4, 1, 0}, {0.5, 1.1, 0}}, 0.05).reversed(),
          prism({{0, 0, 0}, {2, 0, 0}, {0.5, 0.5, 0}, {0, 2, 0}}, 0.5).reversed(),
          sphere(1, 4).reversed().moved({500000.123, 5000000.456, 0})};
}

RAYFACE_BACKEND_SUITE(Patches);

TEST_P(Patches, AClosedMeshStaysClosedAndKeepsItsAreas) {
  for (const Shape& room : awkward_rooms()) {
    for (const double max_edge : {0.13, 0.9}) {
      const Scene scene = prepare(subdivide(room, max_edge));
      EXPECT_LE(longest_edge(scene.mesh()), max_edge * (1 + 1e-6));
      EXPECT_EQ(open_edges(scene.mesh()), 0);
      EXPECT_THAT(count(scene, {.rays = 128}).escaped, testing::Each(0));
      EXPECT_THAT(face_areas(scene),
                  testing::Pointwise(testing::DoubleNear(1e-8), face_areas(prepare(room))));
    }
  }
}

TEST_P(Patches, ACeilingCutFinerThanItsLampDoesNotCoverIt) {
  const Shape shape = square(1) + square(1, 1).reversed() + square(0.3, 1).reversed();
  const Scene scene = prepare(subdivide(shape, 0.145));
  const Table table = count_table(scene, count(scene));
  const auto& hit_back = std::get<Values<std::uint64_t>>(table["hit_back"]);
  EXPECT_GT(hit_back[1], 0);
  EXPECT_EQ(hit_back[2], 0);
}

TEST(Subdivide, ARectangleBecomesAGridInAnyUnit) {
  for (const double unit : {1.0, 1e-3, 0.3048, 1e6}) {
    const Mesh mesh = subdivide(patch({}, {0.7, 0, 0}, {0, 0.3, 0}).scaled(unit), 0.1 * unit);
    EXPECT_EQ(mesh.face_count(), 21);
    EXPECT_EQ(mesh.corners.size(), 4 * 21);
  }
}

TEST(Subdivide, ASliverGetsOneRowOfPatches) {
  for (const double apex : {0.0, 40.0, 100.0, 130.0}) {
    const Mesh mesh = subdivide(face_through({{0, 0, 0}, {100, 0, 0}, {apex, 0.01, 0}}), 1);
    EXPECT_LE(mesh.face_count(), 135);
  }
}

TEST(Subdivide, SmallFacesAndFacesWithoutAreaKeepTheirNumbers) {
  const Shape line = face_through({{0, 0, 0}, {5, 0, 0}, {9, 0, 0}});
  const Mesh mesh = subdivide(square(0.5, 1) + line + square(2, 2), 1);
  EXPECT_THAT(mesh.parents, testing::ElementsAre(0, 1, 2, 2, 2, 2));
  EXPECT_THAT(subdivide(mesh, 0.5).parents, testing::Contains(2).Times(16));
}

TEST(Subdivide, PatchesBearTheNamesOfTheirFaces) {
  const Mesh whole = sample_scene("cornell_box");
  const Mesh mesh = subdivide(whole, 100);
  for (std::size_t patch = 0; patch < mesh.face_count(); ++patch) {
    EXPECT_EQ(mesh.objects.of_face[patch], whole.objects.of_face[mesh.parents[patch]]);
    EXPECT_EQ(mesh.materials.of_face[patch], whole.materials.of_face[mesh.parents[patch]]);
  }
}

TEST(Subdivide, RefusesABadLengthAndTooManyPatches) {
  for (const double max_edge : {0.0, -1.0, std::nan("")}) {
    EXPECT_THROW(static_cast<void>(subdivide(square(1), max_edge)), InputError);
  }
  for (const double max_edge : {1e-4, 1e-300}) {
    EXPECT_THAT([&] { return subdivide(square(1), max_edge); },
                ThrowsMessage<InputError>(HasSubstr("past the limit")));
  }
}

}  // namespace
}  // namespace rayface::test
