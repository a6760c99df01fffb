#include <gmock/gmock.h>

#include <limits>
#include <vector>

#include "io/reading.hpp"
#include "rayface/scene.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::HasSubstr;

RAYFACE_BACKEND_SUITE(MovedVertices);

const CountOptions kFewRays{.rays = 32};

Mesh room_with_part(int step) {
  return unit_room(6) + sphere(0.1, 6).tilted(step).moved({0.2 + 0.3 * step, 0.5, 0.5});
}

TEST_P(MovedVertices, CountAsANewSceneDoes) {
  Scene scene = prepare(room_with_part(0));
  const Point* const vertices = scene.mesh().vertices.data();
  // The part leaves the room, which changes the frame.
  for (int step = 1; step < 5; ++step) {
    const Scene fresh = prepare(room_with_part(step));
    scene.move_vertices(fresh.mesh().vertices);
    EXPECT_TRUE(same_hits({scene, kFewRays}, {fresh, kFewRays}));
    EXPECT_TRUE(std::ranges::equal(scene.areas(), fresh.areas()));
  }
  EXPECT_EQ(scene.mesh().vertices.data(), vertices);
}

TEST_P(MovedVertices, MayTakeAndGiveArea) {
  const Mesh open = square(1) + square(1, 1).reversed();
  Scene scene = prepare(open);
  scene.move_vertices(Mesh(square(1) + square(0, 1)).vertices);
  EXPECT_TRUE(all_escape(count(scene, kFewRays)));
  scene.move_vertices(open.vertices);
  EXPECT_TRUE(same_counts(count(scene), count(prepare(open))));
}

TEST_P(MovedVertices, StayIfTheNewOnesAreRefused) {
  const Mesh mesh = room_with_part(0);
  Scene scene = prepare(mesh);
  const auto refusal = [&](const std::vector<Point>& vertices) {
    return input_error_of([&] { scene.move_vertices(vertices); });
  };
  std::vector<Point> vertices = room_with_part(1).vertices;
  vertices[5][0] = std::numeric_limits<double>::quiet_NaN();
  EXPECT_THAT(refusal(vertices), HasSubstr("vertex 5"));
  EXPECT_THAT(refusal({{0, 0, 0}}), HasSubstr("but 1 were given"));
  EXPECT_EQ(scene.mesh().vertices, mesh.vertices);
  EXPECT_TRUE(same_counts(count(scene, kFewRays), count(prepare(mesh), kFewRays)));
}

}  // namespace
}  // namespace rayface::test
