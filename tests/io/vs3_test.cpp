#include "io/read/formats.hpp"

#include <gmock/gmock.h>

#include "rayface/error.hpp"
#include "rayface/view_factors.hpp"

namespace rayface::read {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A closed unit cube, on lines 1 to 16.
const std::string kCube =
    "T a cube\nF 3\n"
    "V 1 0 0 0\nV 2 1 0 0\nV 3 1 1 0\nV 4 0 1 0\nV 5 0 0 1\nV 6 1 0 1\nV 7 1 1 1\nV 8 0 1 1\n"
    "S 1 1 2 3 4 0 0 0.9 floor\nS 2 8 7 6 5 0 0 0.9 ceiling\n"
    "S 3 1 4 8 5 0 0 0.5 wall\nS 4 1 5 6 2 0 3 0.5 south\n"
    "S 5 7 3 2 6 0 3 0.5 east\nS 6 7 8 4 3 0 0 0.5 wall\n";

/// Vertices 9 to 12, on four lines: a square of side 0.5, facing up.
std::string small_square(double low, double z) {
  std::string text;
  for (const int corner : {0, 1, 2, 3}) {
    text += "V " + std::to_string(9 + corner) + ' ' +
            std::to_string(low + (corner == 1 || corner == 2 ? 0.5 : 0)) + ' ' +
            std::to_string(low + (corner >= 2 ? 0.5 : 0)) + ' ' + std::to_string(z) + '\n';
  }
  return text;
}

Mesh read(const std::string& text) { return read_vs3({"scene.vs3", text}); }

ViewFactors factors_of(const std::string& text) {
  return view_factors(Scene(read(text), {.backend = Backend::cpu}), {.by = GroupBy::object});
}

TEST(Vs3, MergedSurfacesShareAnObjectAndRepeatedNamesDoNot) {
  const Mesh mesh = read(kCube);
  EXPECT_THAT(mesh.objects.names, ElementsAre("floor", "ceiling", "wall", "wall#6"));
  EXPECT_THAT(mesh.objects.of_face, ElementsAre(0, 1, 2, 2, 2, 3));
  EXPECT_EQ(mesh.groups.names[mesh.groups.of_face[3]], "south");
  EXPECT_DOUBLE_EQ(mesh.material_library[1].reflectance.value_or(Rgb{})[0], 0.5);
}

TEST(Vs3, CommentsCommasTrianglesAndTheEndAreUnderstood) {
  const Mesh mesh = read(
      "! art \\\r\nc encl=1 eps=1.e-4\r\n/ more\r\n\r\nv 1 0. 0. 0.\r\nv 2, +1., 0, 0 ! x\r\n"
      "V 3 0 .5 0\r\ns 1 1 2 3 0 0 0 .5 a/b ! note\r\nEnd of data\r\nanything");
  EXPECT_THAT(mesh.vertices, ElementsAre(Point{0, 0, 0}, Point{1, 0, 0}, Point{0, 0.5, 0}));
  EXPECT_THAT(mesh.objects.names, ElementsAre("a/b"));
}

TEST(Vs3, Format3aPlacesShapesInTheirPlanes) {
  const Mesh mesh = read(
      "F 3A\nS 1 R 0 0 0.9 south\n 3 0 0  0 90  3 2\n"
      "S 2 q 0 0 0.9 ceiling ! note\n! plane\n 3 0 2  0 180\n 0 0  3 0  3 1  0 1\n"
      "O 3 T\n 0 0 1  90 0  0 0  1 0  0 2\n");
  EXPECT_THAT(mesh.vertices,
              ElementsAre(Point{3, 0, 2}, Point{3, 0, 0}, Point{0, 0, 0}, Point{0, 0, 2},
                          Point{3, 0, 2}, Point{0, 0, 2}, Point{0, 1, 2}, Point{3, 1, 2},
                          Point{0, 0, 1}, Point{0, 1, 1}, Point{-2, 0, 1}));
  EXPECT_THAT(mesh.objects.names, ElementsAre("south", "ceiling", "view blockers"));
}

TEST(Vs3, SubsurfaceIsCutOutOfItsBase) {
  for (const double low : {0.25, 0.0}) {  // In the middle, and in a corner.
    const ViewFactors matrix =
        factors_of(kCube + small_square(low, 0) + "S 7 9 10 11 12 1 0 0.9 rug\n");
    EXPECT_THAT(matrix.areas, ElementsAre(DoubleNear(0.75, 1e-12), 1, 3, 1, 0.25));
    EXPECT_THAT(matrix.back.factors, Each(0));
    EXPECT_THAT(matrix.escaped.factors, Each(0));
    EXPECT_NEAR(matrix.factor(1, 0) + matrix.factor(1, 4), 0.1998248957, 4e-3);
  }
}

TEST(Vs3, WhollyCoveredBaseKeepsItsNumber) {
  EXPECT_THAT(factors_of(kCube + "S 7 1 2 3 4 1 0 0.9 rug\n").areas, ElementsAre(0, 1, 3, 1, 1));
}

TEST(Vs3, BlockerBlocksAndHasNoRow) {
  const ViewFactors matrix = factors_of(kCube + small_square(0.25, 0.75) + "O 7 9 10 11 12\n");
  ASSERT_EQ(matrix.size(), 4);
  EXPECT_NEAR(matrix.factor(0, 1), 0.1156206021, 4e-3);
}

TEST(Vs3, WhatIsWrongOrUnsupportedIsRefusedByName) {
  const std::string floor_square = small_square(0.25, 0);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"M 7 4 3 2 1 1 0 0.5 mask", ":17: masking surfaces ('M' records) are not supported"},
      {"N 7 4 3 2 1 1 0 0.5 null", "null surfaces"},
      {"X 1 2 3", "'X' records are not supported"},
      {"F 2", "format '2' is not supported"},
      {"F 3a\nS 7 X 0 0 0.5 a", ":18: the shape must be R, Q or T"},
      {"F 3a\nS 7 R 0 0 0.5 a\n0 0 0 0 0\n1", ":20: the height is missing"},
      {"V 10 0 0 0", "the vertex number is 10, not 9"},
      {"V 9 0 nan 0", "'nan' is not a valid coordinate"},
      {"V 9 0 0", "the coordinate is missing"},
      {"S 7 1 2 3 9 0 0 0.5 a", "vertex 9 has not been defined"},
      {"S 7 1 2 3 4 0 7 0.5 a", "only into an earlier one"},
      {"S 7 1 2 3 4 8 0 0.5 a", "the base must be an earlier surface"},
      {"S 7 1 2 3 4 0 0 1.5 a", "emissivity must be from 0 to 1"},
      {"O 7 1 2 3 4\nS 8 1 2 3 4 0 0 0.5 a", "before all blockers"},
      {"S 7 4 3 2 1 1 0 0.5 a", "does not face the same way"},
      {"S 7 5 6 7 8 1 0 0.5 a", "is not in its plane"},
      {small_square(0.75, 0) + "S 7 9 10 11 12 1 0 0.5 a",
       ":21: this subsurface of surface 1 reaches"},
      {floor_square + "S 7 9 10 11 12 1 0 0.5 a\nS 8 9 10 11 0 1 0 0.5 b", "overlaps another"}};
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { return read(kCube + entry.first); },
                ThrowsMessage<InputError>(HasSubstr(entry.second)));
  }
  EXPECT_THROW((void)read("T empty\n"), InputError);
}

}  // namespace
}  // namespace rayface::read
