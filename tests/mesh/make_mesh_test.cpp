#include "rayface/make_mesh.hpp"

#include <gmock/gmock.h>

#include <limits>
#include <vector>

#include "io/reading.hpp"

namespace rayface::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Point> house() { return {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}, {1, 2, 0}}; }

template <class... Faces>
std::string refusal(const Faces&... faces) {
  return input_error_of([&] { return make_mesh(house(), faces...); });
}

std::string refusal_of_cells(const std::vector<int>& cells) {
  return input_error_of([&] { return make_mesh_from_cells(house(), cells); });
}

TEST(MakeMesh, TakesFloatsWithAStrideAndAnyIntegerType) {
  const std::vector<float> with_normals{0, 0, 0, 9, 9, 9, 0.5, 0, 0, 9, 9, 9, 0, 1, 0};
  const Mesh mesh = make_mesh({with_normals.data(), 3, 6}, std::vector<std::uint8_t>{2, 0, 1});
  EXPECT_THAT(corners_of(mesh, 0), ElementsAre(Point{0, 1, 0}, Point{0, 0, 0}, Point{0.5, 0, 0}));
}

TEST(MakeMesh, TakesTheSizeOfFacesFromRowsOrAsGiven) {
  const std::vector<std::array<std::int64_t, 4>> rows{{0, 1, 2, 3}, {0, 1, 2, 4}};
  const std::vector<short> flat{0, 1, 2, 3, 0, 1, 2, 4};
  for (const Mesh& mesh : {make_mesh(house(), rows), make_mesh(house(), flat, 4)}) {
    EXPECT_THAT(mesh.corners, ElementsAre(0, 1, 2, 3, 0, 1, 2, 4));
    EXPECT_THAT(mesh.face_starts, ElementsAre(0, 4, 8));
  }
}

TEST(MakeMesh, TakesPolygonsWithStartsOrAsCells) {
  const std::vector<std::size_t> corners{0, 1, 2, 3, 3, 2, 4};
  for (const Mesh& mesh : {make_mesh(house(), corners, std::array{0, 4, 7}),
                           make_mesh_from_cells(house(), std::array{4, 0, 1, 2, 3, 3, 3, 2, 4})}) {
    EXPECT_THAT(mesh.corners, ElementsAre(0, 1, 2, 3, 3, 2, 4));
    EXPECT_THAT(mesh.face_starts, ElementsAre(0, 4, 7));
  }
}

TEST(MakeMesh, NamesTheFaceWithAnIndexOutOfRange) {
  EXPECT_THAT(refusal(std::array{0, 1, 2, 0, 1, 5}), HasSubstr("face 1 uses vertex 5"));
  EXPECT_THAT(refusal(std::array{0, 1, -1}), HasSubstr("face 0 uses vertex -1"));
  EXPECT_THAT(refusal(std::array<std::int64_t, 3>{0, 1, (std::int64_t{1} << 32) + 2}),
              HasSubstr("uses vertex 4294967298"));
}

TEST(MakeMesh, RefusesSizesThatDoNotAddUp) {
  const std::array corners{0, 1, 2, 3, 3, 2, 4};
  EXPECT_THAT(refusal(corners), HasSubstr("face 2 has 3 corners, but only 1 are left"));
  EXPECT_THAT(refusal(corners, 0), HasSubstr("fewer than three corners"));
  EXPECT_THAT(refusal(corners, std::array{0, 4}), HasSubstr("face_starts must run from 0"));
  EXPECT_THAT(refusal(corners, std::array{0, 9, 7}), HasSubstr("face 0 has 9 corners"));
  EXPECT_THAT(refusal(corners, std::array{0, 4, -3, 7}), HasSubstr("face 1 has fewer"));
  EXPECT_THAT(refusal(std::vector<std::array<int, 3>>{}), HasSubstr("no faces"));
  EXPECT_THAT(refusal_of_cells({3, 0, 1, 2, 4}), HasSubstr("face 1 has 4 corners, but only 0"));
  EXPECT_THAT(refusal_of_cells({2, 0, 1}), HasSubstr("face 0 has fewer"));
}

TEST(MakeMesh, NamesAVertexThatIsNotFinite) {
  std::vector<Point> vertices = house();
  vertices[3][1] = std::numeric_limits<double>::quiet_NaN();
  const auto make = [&] { return make_mesh(vertices, std::array{0, 1, 2}); };
  EXPECT_THAT(input_error_of(make), HasSubstr("vertex 3 is not finite"));
}

}  // namespace
}  // namespace rayface::test
