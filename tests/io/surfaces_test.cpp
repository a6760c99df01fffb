#include "rayface/surfaces.hpp"

#include <gmock/gmock.h>

#include "rayface/error.hpp"

namespace rayface {
namespace {

using testing::ElementsAre;

template <typename Kind>
auto cells(const Table& table, std::string_view name) {
  const auto& column = std::get<Kind>(table[name]);
  std::vector<std::decay_t<decltype(column[0])>> rows;
  rows.reserve(column.size());
  for (std::size_t row = 0; row < column.size(); ++row) rows.push_back(column[row]);
  return rows;
}

std::vector<std::string> column_names(const Table& table) {
  std::vector<std::string> names;
  for (const Column& column : table.columns()) names.push_back(column.name);
  return names;
}

/// Three faces with objects and materials, but no groups.
class SurfacesTest : public testing::Test {
 public:
  [[nodiscard]] Table table(GroupBy by, bool two_sided, std::vector<std::uint64_t> hits) const {
    const Surfaces surfaces(mesh, areas, by, two_sided);
    return surfaces.table({{"hits", surfaces.sum(std::move(hits))}});
  }

  Mesh mesh{.vertices = {},
            .corners = {},
            .face_starts = {0, 3, 6, 9},
            .objects = {{"wall", "door"}, {0, 1, 0}},
            .groups = {},
            .materials = {{"", "oak"}, {0, 1, 1}},
            .material_library = {},
            .missing_libraries = {},
            .parents = {},
            .rounding = {}};
  std::vector<double> areas{1, 2, 4};
};

TEST_F(SurfacesTest, ByFaceNumbersAndNamesEachFace) {
  const Table faces = table(GroupBy::face, false, {10, 20, 40});
  EXPECT_THAT(column_names(faces),
              ElementsAre("face", "object", "group", "material", "area", "hits"));
  EXPECT_THAT(cells<Values<std::int64_t>>(faces, "face"), ElementsAre(0, 1, 2));
  EXPECT_THAT(cells<Text>(faces, "object"), ElementsAre("wall", "door", "wall"));
  EXPECT_THAT(cells<Text>(faces, "group"), ElementsAre("", "", ""));
  EXPECT_THAT(cells<Text>(faces, "material"), ElementsAre("", "oak", "oak"));
}

TEST_F(SurfacesTest, ByFaceCopiesNoColumn) {
  std::vector<std::uint64_t> hits{10, 20, 40};
  const std::uint64_t* const memory = hits.data();
  const Table faces = table(GroupBy::face, false, std::move(hits));
  EXPECT_EQ(std::get<Values<std::uint64_t>>(faces["hits"]).view().data(), memory);
  EXPECT_EQ(std::get<Values<double>>(faces["area"]).view().data(), areas.data());
  EXPECT_EQ(std::get<Text>(faces["object"]).of_row.view().data(), mesh.objects.of_face.data());
}

TEST_F(SurfacesTest, ByNameAddsUpFacesThatAreNotNeighbours) {
  const Table objects = table(GroupBy::object, false, {10, 20, 40});
  EXPECT_THAT(column_names(objects), ElementsAre("surface", "area", "hits"));
  EXPECT_THAT(cells<Text>(objects, "surface"), ElementsAre("wall", "door"));
  EXPECT_THAT(cells<Values<double>>(objects, "area"), ElementsAre(5, 2));
  EXPECT_THAT(cells<Values<std::uint64_t>>(objects, "hits"), ElementsAre(50, 20));
}

TEST_F(SurfacesTest, FacesWithoutANameFormOneSurface) {
  const Table groups = table(GroupBy::group, false, {10, 20, 40});
  EXPECT_THAT(cells<Text>(groups, "surface"), ElementsAre(""));
  EXPECT_THAT(cells<Values<std::uint64_t>>(groups, "hits"), ElementsAre(70));
}

TEST_F(SurfacesTest, TwoSidesRepeatEachFaceAndAddTheSideLast) {
  const Table faces = table(GroupBy::face, true, {1, 2, 3, 4, 5, 6});
  EXPECT_EQ(column_names(faces).back(), "side");
  EXPECT_THAT(cells<Values<std::int64_t>>(faces, "face"), ElementsAre(0, 0, 1, 1, 2, 2));
  EXPECT_THAT(cells<Values<double>>(faces, "area"), ElementsAre(1, 1, 2, 2, 4, 4));
}

TEST_F(SurfacesTest, TwoSidesAreAddedUpApart) {
  const Table materials = table(GroupBy::material, true, {1, 2, 10, 20, 100, 200});
  EXPECT_THAT(cells<Text>(materials, "surface"), ElementsAre("", "", "oak", "oak"));
  EXPECT_THAT(cells<Text>(materials, "side"), ElementsAre("front", "back", "front", "back"));
  EXPECT_THAT(cells<Values<double>>(materials, "area"), ElementsAre(1, 1, 6, 6));
  EXPECT_THAT(cells<Values<std::uint64_t>>(materials, "hits"), ElementsAre(1, 2, 110, 220));
}

TEST_F(SurfacesTest, RefusesValuesOfAnotherMesh) {
  EXPECT_THROW(static_cast<void>(table(GroupBy::object, true, {1, 2, 3})), InputError);
}

}  // namespace
}  // namespace rayface
