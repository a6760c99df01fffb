#include <cmath>
#include <cstdint>

#include "io/mesh_files.hpp"
#include "io/read/formats.hpp"
#include "io/same_mesh.hpp"

namespace rayface::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

std::string solid(const std::string& name, const std::string& last_vertex = "0 2 0") {
  return fmt::format(
      "solid {0}\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
      "vertex {1}\nendloop\nendfacet\nendsolid {0}\n",
      name, last_vertex);
}

std::string binary_stl() {
  return std::string(80, ' ') + packed<std::uint32_t>({1}) + packed<float>({0, 0, 1}) +
         kTriangleBytes + packed<std::uint16_t>({0});
}

TEST(Stl, KeepsTheNamesAndOrderOfSolids) {
  const Mesh mesh = read_file("a.STL", solid("wall") + solid("roof", "0 0 3"));
  EXPECT_THAT(names_of(mesh.objects), ElementsAre("wall", "roof"));
  EXPECT_THAT(corners_of(mesh, 0), kIsTheTriangle);
  EXPECT_EQ(corners_of(mesh, 1).back(), (Point{0, 0, 3}));
}

TEST(Stl, KeepsSpacesInTheNameOfASolid) {
  EXPECT_THAT(names_of(read_file("a.stl", solid("north wall") + solid("north roof")).objects),
              ElementsAre("north wall", "north roof"));
}

TEST(Stl, ReadsABinaryFileWithoutMakingUpNames) {
  const Mesh mesh = read_file("a.stl", binary_stl());
  EXPECT_THAT(corners_of(mesh, 0), kIsTheTriangle);
  EXPECT_THAT(mesh.objects.names, ElementsAre(""));
  EXPECT_THAT(mesh.materials.names, ElementsAre(""));
  EXPECT_THAT(mesh.material_library, IsEmpty());
}

TEST(Stl, RefusesAFileThatWasCutShort) {
  for (const std::string& file :
       {solid("a").substr(0, solid("a").find("endsolid")), binary_stl()}) {
    for (std::size_t size = 0; size < file.size(); ++size) {
      EXPECT_THAT(file_error("a.stl", file.substr(0, size)), HasSubstr("a.stl:")) << size;
    }
  }
}

TEST(Stl, RefusesACoordinateThatIsNotFinite) {
  EXPECT_THAT(file_error("a.stl", solid("a", "0 nan 0")),
              EndsWith("a.stl:6: 'nan' is not a finite number"));
  std::string binary = binary_stl();
  binary.replace(binary.size() - 6, 4, packed<float>({NAN}));
  EXPECT_THAT(file_error("a.stl", binary), EndsWith("a.stl: vertex 2 is not finite"));
}

TEST(Stl, KeepsAllDigitsOfAText) {
  for (const char* vertex : {"5000000.123 +2.5e-1 0", "5000000,123 0,25 0"}) {
    EXPECT_EQ(read_file("a.stl", solid("a") + solid("b", vertex)).vertices.back(),
              (Point{5000000.123, 0.25, 0}));
  }
}

TEST(Stl, RefusesASecondSolidThatWasCutShort) {
  const std::string second = solid("b").substr(0, solid("b").find("endsolid"));
  EXPECT_THAT(file_error("a.stl", solid("a") + second), EndsWith("ends before 'endsolid'"));
}

TEST(Stl, ReadsABinaryFileWhoseTitleStartsLikeAText) {
  const Mesh mesh = read_file("a.stl", binary_stl().replace(0, 8, "solid a\n"));
  EXPECT_THAT(corners_of(mesh, 0), kIsTheTriangle);
}

TEST(Stl, RefusesAFacetOfFourVertices) {
  EXPECT_THAT(file_error("a.stl", solid("a", "1 1 0\nvertex 0 1 0")),
              HasSubstr("more than 3 vertices"));
}

TEST(Stl, IsStrictOnlyAboutVertices) {
  const std::string clean = solid("A") + solid("B", "0 0 3");
  std::string upper = clean;
  std::ranges::transform(upper, upper.begin(), [](char c) { return std::toupper(c); });
  for (const std::string& text :
       {upper, replace_first(clean, "endsolid B", "end solid B"),
        replace_first(clean, "endfacet", "end facet"),
        replace_first(clean, "0 0 1", "-1.#IND00e+000 nan -nan(ind)"),
        replace_first(clean, "0 2 0", "0 2 0 1 0.5"),
        replace_first(clean, "A\nfacet normal 0 0 1\nouter loop\n",
                      "A facet normal 0 0 1 outer loop "),
        replace_first(clean, "outer", "color 1 0 0\n# vertex 1 2 3\nouter"), clean + "\x1A\n",
        replace_first(clean, "solid A", "solid\u00A0A"),
        replace_first(clean, "outer", std::string("\0outer", 6)), "\xEF\xBB\xBF" + clean}) {
    EXPECT_TRUE(same_mesh(read_file("a.stl", text), read_file("a.stl", clean))) << text;
  }
}

TEST(Stl, NamesAFacetThatLacksAVertex) {
  EXPECT_THAT(file_error("a.stl", replace_first(solid("a"), "vertex", "vertx")),
              EndsWith("a.stl:2: the facet has 2 of its 3 vertices"));
  EXPECT_THAT(file_error("a.stl", solid("a", "0 2")),
              EndsWith("a.stl:6: a vertex needs 3 coordinates"));
}

TEST(Stl, GivesTheSameMeshInChunksOfAnySize) {
  const std::string text = solid("a") + solid("facet", "0 0 3") + solid("") + solid("a");
  for (std::size_t size = 1; size < text.size(); ++size) {
    EXPECT_TRUE(same_mesh(read::read_stl("a", text, size), read::read_stl("a", text))) << size;
  }
}

TEST(Stl, JoinsMoreChunksThanItHoldsAtOnce) {
  std::string text;
  for (std::size_t i = 0; i < 2 * read::kChunksAtOnce; ++i)
    text += solid(std::to_string(i), fmt::format("0 0 {}", i));
  EXPECT_TRUE(same_mesh(read::read_stl("a", text, 1), read::read_stl("a", text)));
}

std::string two_facets_counted_as(std::uint32_t count) {
  return (binary_stl() + binary_stl().substr(84)).replace(80, 4, packed({count}));
}

TEST(Stl, ReadsAllFacetsIfTheCountIsUnsetOrTooLow) {
  for (const std::uint32_t count : {0U, 1U, ~0U}) {
    EXPECT_EQ(read_file("a.stl", two_facets_counted_as(count)).face_count(), 2);
    EXPECT_THAT(file_error("a.stl", two_facets_counted_as(count) + binary_stl().substr(84, 20)),
                EndsWith("it ends inside a facet"));
  }
  EXPECT_THAT(file_error("a.stl", two_facets_counted_as(3)), EndsWith("it holds 2 of 3 facets"));
}

TEST(Stl, TakesNoTrailingBytesForFacets) {
  for (const std::string& rest :
       {std::string("\r\n"), std::string(100, '\0'), std::string(50, ' ')}) {
    EXPECT_EQ(read_file("a.stl", two_facets_counted_as(2) + rest).face_count(), 2);
  }
}

TEST(Stl, IgnoresABinaryNormalThatIsNotANumber) {
  EXPECT_THAT(corners_of(read_file("a.stl", binary_stl().replace(84, 4, packed<float>({NAN}))), 0),
              kIsTheTriangle);
}

}  // namespace
}  // namespace rayface::test
