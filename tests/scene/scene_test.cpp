#include "rayface/scene.hpp"

#include <gmock/gmock.h>

#include <limits>
#include <string>

#include "io/reading.hpp"
#include "rayface/devices.hpp"
#include "rayface/error.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::HasSubstr;

RAYFACE_BACKEND_SUITE(PreparedMesh);
using GpuChoice = GpuTest;

/// Why a cube of 24 vertices is refused once it has been spoilt.
template <class Spoil>
std::string refusal(Spoil spoil) {
  Mesh mesh = unit_room();
  spoil(mesh);
  return input_error_of([&] { return Scene(mesh, {.backend = Backend::cpu}); });
}

TEST(InvalidMesh, HasNoFaces) {
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh = {}; }), HasSubstr("no faces"));
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.face_starts.clear(); }), HasSubstr("no faces"));
}

TEST(InvalidMesh, HasFaceStartsThatDoNotSpanItsCorners) {
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.face_starts[0] = 1; }), HasSubstr("face_starts"));
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.corners.pop_back(); }), HasSubstr("face_starts"));
}

TEST(InvalidMesh, HasAFaceOfTooFewCorners) {
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.face_starts[3] = 10; }), HasSubstr("face 2 has fewer"));
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.face_starts[3] = ~0U; }),
              HasSubstr("face 3 has fewer"));
}

TEST(InvalidMesh, UsesAVertexThatItLacks) {
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.corners[8] = mesh.corners[20] = 24; }),
              HasSubstr("face 2 uses vertex 24"));
}

TEST(InvalidMesh, HasACoordinateThatIsNotFiniteOrIsAbsurd) {
  using Limits = std::numeric_limits<double>;
  for (const double x : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), 1e300}) {
    EXPECT_THAT(refusal([&](Mesh& mesh) { mesh.vertices[7][1] = x; }), HasSubstr("vertex 7"));
  }
}

TEST(InvalidMesh, HasLabelsThatDoNotFitItsFacesOrNames) {
  const Labels too_few{{"wall"}, {0, 0}};
  const Labels nameless{{"wall"}, {0, 0, 0, 0, 1, 0}};
  EXPECT_THAT(refusal([&](Mesh& mesh) { mesh.objects = too_few; }), HasSubstr("2 object labels"));
  EXPECT_THAT(refusal([&](Mesh& mesh) { mesh.groups = too_few; }), HasSubstr("2 group labels"));
  EXPECT_THAT(refusal([&](Mesh& mesh) { mesh.materials = nameless; }),
              HasSubstr("material label of face 4"));
}

TEST(InvalidMesh, HasParentsThatAreTooFewOrOutOfOrder) {
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.parents = {0, 0, 1}; }), HasSubstr("parents"));
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.parents = {0, 0, 2, 1, 3, 3}; }), HasSubstr("parents"));
}

TEST_P(PreparedMesh, TakesParentsWithGapsAndRepeats) {
  Mesh mesh = unit_room();
  mesh.parents = {2, 2, 5, 9, 9, 9};
  EXPECT_TRUE(same_counts(count(prepare(mesh)), count(prepare(unit_room()))));
}

TEST_P(PreparedMesh, SaysWhereItIsAndHowLarge) {
  const Scene scene = prepare(unit_room(4));
  EXPECT_EQ(scene.backend(), GetParam());
  EXPECT_NE(scene.device_name(), "");
  EXPECT_GT(scene.memory_bytes(), prepare(unit_room()).memory_bytes());
}

TEST_P(PreparedMesh, TakesAtMost200BytesATriangle) {
  constexpr std::uint64_t kTriangles = 3000;
  Shape loose = scattered(kTriangles, 1, 1);
  for (Polygon& face : loose.faces) face.resize(3);
  EXPECT_LE(prepare(loose).memory_bytes(), 200 * kTriangles);
}

TEST_P(PreparedMesh, HasAreasInItsOwnUnitAndOrder) {
  const Scene scene = prepare(cuboid({}, {2e3, 3e3, 5e3}).tilted(1).moved({1e6, 0, 0}));
  const std::vector<double> expected{15e6, 15e6, 10e6, 10e6, 6e6, 6e6};
  EXPECT_THAT(std::vector(scene.areas().begin(), scene.areas().end()),
              testing::Pointwise(testing::DoubleNear(1e-3), expected));
}

TEST_P(PreparedMesh, IgnoresAFarVertexThatNoFaceUses) {
  Mesh mesh = unit_room();
  mesh.vertices.push_back({1e30, 0, 0});
  EXPECT_TRUE(same_counts(count(prepare(mesh)), count(prepare(unit_room()))));
}

TEST_P(PreparedMesh, FlipSwapsInsideAndOutside) {
  for (const Shape& room : {unit_room(2).tilted(1), sphere(1, 4).reversed().fanned()}) {
    EXPECT_TRUE(all_escape(count(prepare(room, {.flip = true}))));
    EXPECT_TRUE(all_end_on_fronts(count(prepare(room.reversed(), {.flip = true}))));
  }
}

TEST_P(PreparedMesh, SurvivesAMove) {
  Scene first = prepare(unit_room());
  const Counts before = count(first);
  Scene second = prepare(square(1));
  second = std::move(first);
  EXPECT_TRUE(same_counts(count(second), before));
}

TEST(BackendChoice, AutomaticWantsACardOnlyForALargeJob) {
  EXPECT_FALSE(prefers_gpu(1270, {.expected_rays = 625}));
  EXPECT_TRUE(prefers_gpu(1'000'000, {.threads = 4, .expected_rays = 1024}));
  EXPECT_TRUE(prefers_gpu(1, {.backend = Backend::cuda, .expected_rays = 1}));
  EXPECT_FALSE(prefers_gpu(1'000'000, {.backend = Backend::cpu}));
}

constexpr int kAbsentCard = 9999;

TEST(BackendChoice, AutomaticTakesTheCpuIfTheCardIsAbsent) {
  EXPECT_EQ(Scene(unit_room(), {.device = kAbsentCard}).backend(), Backend::cpu);
}

TEST(BackendChoice, CudaIsAnErrorIfTheCardIsAbsent) {
  EXPECT_THROW(Scene(unit_room(), {.backend = Backend::cuda, .device = kAbsentCard}), DeviceError);
  EXPECT_THROW(start_device(kAbsentCard), DeviceError);
}

TEST_F(GpuChoice, AutomaticTakesACardThatWorks) {
  start_device(0);
  const Scene scene(unit_room());
  EXPECT_EQ(scene.backend(), Backend::cuda);
  EXPECT_EQ(scene.device_name(), list_devices().at(0).name);
}

}  // namespace
}  // namespace rayface::test
