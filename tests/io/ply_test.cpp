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

std::string ply_header(const std::string& format, int faces = 1) {
  return fmt::format(
      "ply\nformat {} 1.0\ncomment a\nelement vertex 3\nproperty float x\nproperty float y\n"
      "property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      format, faces);
}

std::string ascii_ply(const std::string& face = "3 0 1 2") {
  return ply_header("ascii") + "0 0 0\n1 0 0\n0 2 0\n" + face;
}

std::string binary_ply(const std::string& vertices, bool big_endian = false) {
  return ply_header(big_endian ? "binary_big_endian" : "binary_little_endian") + vertices + "\3" +
         packed<std::int32_t>({0, 1, 2}, big_endian);
}

TEST(Ply, KeepsPolygonsWholeAndInOrder) {
  const Mesh mesh = read_file(
      "a.ply", ply_header("ascii", 3) + "0 0 0\r\n1 0 0\n\n0 2 0\n4 2 1 0 0\n2 0 1\n3 0 1 2\n");
  EXPECT_THAT(mesh.corners, ElementsAre(2, 1, 0, 0, 0, 1, 1, 0, 1, 2));
  EXPECT_THAT(mesh.face_starts, ElementsAre(0, 4, 7, 10));
  EXPECT_THAT(mesh.objects.names, ElementsAre(""));
}

TEST(Ply, ReadsBothByteOrders) {
  for (const bool big_endian : {false, true}) {
    const auto vertices = packed<float>({0, 0, 0, 1, 0, 0, 0, 2, 0}, big_endian);
    EXPECT_THAT(corners_of(read_file("a.ply", binary_ply(vertices, big_endian)), 0),
                kIsTheTriangle);
  }
}

TEST(Ply, ReadsABinaryBodyThatStartsWithALineFeed) {
  std::string vertices = kTriangleBytes;
  vertices.front() = '\n';
  EXPECT_EQ(read_file("a.ply", binary_ply(vertices)).vertices.at(2), (Point{0, 2, 0}));
}

TEST(Ply, PassesOverOtherElementsAndProperties) {
  const auto header = [](const std::string& format) {
    return "ply\nformat " + format +
           " 1.0\nelement camera 1\nproperty float zoom\nelement vertex 3\nproperty float heat\n"
           "property float x\nproperty float y\nproperty float z\nelement face 1\nproperty list "
           "uchar float texcoord\n"
           "property list uchar int vertex_index\nproperty int zone\nend_header\n";
  };
  const std::string text = header("ascii") + "7\n9 0 0 0\n9 1 0 0\n9 0 2 0\n2 1 1 3 0 1 2 5\n";
  const std::string binary = header("binary_little_endian") +
                             packed<float>({7, 9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 2, 0}) + "\2" +
                             packed<float>({1, 1}) + "\3" + packed<int>({0, 1, 2, 5});
  EXPECT_THAT(corners_of(read_file("a.ply", text), 0), kIsTheTriangle);
  EXPECT_THAT(corners_of(read_file("a.ply", binary), 0), kIsTheTriangle);
}

TEST(Ply, RefusesAFileThatWasCutShort) {
  for (const std::string& file : {ascii_ply(), binary_ply(kTriangleBytes)}) {
    for (std::size_t size = 0; size < file.size(); ++size) {
      EXPECT_THAT(file_error("a.ply", file.substr(0, size)), HasSubstr("a.ply:")) << size;
    }
  }
}

TEST(Ply, NamesWhatIsWrongWithAFace) {
  EXPECT_THAT(file_error("a.ply", ascii_ply("3 0 1 3")),
              EndsWith("a.ply:14: the vertex index 3 is out of range: the file has 3 vertices"));
  EXPECT_THAT(file_error("a.ply", ascii_ply("3 0 1 2.5")), HasSubstr("a.ply:14: '2.5' is not"));
}

TEST(Ply, RefusesVerticesWithoutZ) {
  std::string file = ascii_ply();
  file[file.find('z')] = 'w';
  EXPECT_THAT(file_error("a.ply", file), EndsWith("the element 'vertex' has no z"));
}

TEST(Ply, KeepsAllDigitsOfTextAndOfDoubles) {
  const Point far{500000.123, 5000000.456, 7.89};
  const std::string text =
      ply_header("ascii") + "0 0 0\n1 0 0\n500000.123 5000000.456 7.89\n3 0 1 2";
  EXPECT_EQ(read_file("a.ply", text).vertices.back(), far);
  for (const bool big_endian : {false, true}) {
    std::string file = binary_ply(
        packed<double>({0, 0, 0, 1, 0, 0, far[0], far[1], far[2]}, big_endian), big_endian);
    for (int axis = 0; axis < 3; ++axis) file.replace(file.find("float"), 5, "double");
    EXPECT_EQ(read_file("a.ply", file).vertices.back(), far);
  }
}

TEST(Ply, WarnsThatFloatsRoundMapCoordinates) {
  const std::string far = binary_ply(packed<float>({5e6, 0, 0, 5e6 + 10, 0, 0, 5e6, 20, 0}));
  EXPECT_THAT(log_of([&] { read_file("a.ply", far); }), HasSubstr("coordinates are rounded"));
  EXPECT_THAT(log_of([] { read_file("a.ply", binary_ply(kTriangleBytes)); }), IsEmpty());
}

TEST(Ply, IsStrictOnlyAboutGeometry) {
  const std::string clean = ascii_ply();
  for (const std::string& text :
       {replace_first(clean, "comment a", "Made by an old exporter"), clean + " 3 1 1 1\n",
        clean + "\nthe end\n", replace_first(clean, "1 0 0\n", "1,0 0 0 nan 1.#INF\n"),
        replace_first(clean, "float x", "FLOAT X"),
        replace_first(clean, "uchar int", "uint64 int64"),
        replace_first(clean, "end_header", "property uchar red\nend_header"),
        replace_first(clean, "end_header", "element edge 0\nend_header")}) {
    EXPECT_TRUE(same_mesh(read_file("a.ply", text), read_file("a.ply", clean))) << text;
  }
  EXPECT_EQ(
      read_file("a.ply", binary_ply(kTriangleBytes) + std::string("\r\n\0\0\0\0", 6)).face_count(),
      1);
}

TEST(Ply, RefusesAMisspeltProperty) {
  EXPECT_THAT(
      file_error("a.ply", replace_first(ascii_ply(), "property", "proprety float heat\nproperty")),
      HasSubstr("a.ply:5: 'proprety' is out of place"));
}

TEST(Ply, ReadsFacesThatTheHeaderDidNotCount) {
  for (const std::string& file : {ascii_ply("3 0 1 2\n3 2 1 0"),
                                  binary_ply(kTriangleBytes) + "\3" + packed<int>({2, 1, 0})}) {
    EXPECT_THAT(log_of([&] {
                  EXPECT_THAT(read_file("a.ply", file).corners, ElementsAre(0, 1, 2, 2, 1, 0));
                }),
                HasSubstr("more than the header says"));
  }
}

TEST(Ply, KeepsTheFrontAlongTriangleStrips) {
  const std::string header = replace_first(replace_first(ply_header("ascii"), "face", "tristrips"),
                                           "vertex 3", "vertex 4");
  EXPECT_THAT(
      read_file("a.ply", header + "0 0 0\n1 0 0\n0 1 0\n1 1 0\n9 0 1 2 3 3 -1 2 1 0").corners,
      ElementsAre(0, 1, 2, 2, 1, 3, 2, 1, 0));
}

TEST(Ply, GivesTheSameMeshInChunksOfAnySize) {
  const std::string text =
      ply_header("ascii", 3) + "0 0 0\n\n1 0 0\n0 2 0\n4 2 1 0 0\n2 0 1\n3 0 1 2\n";
  for (std::size_t size = 1; size < text.size(); ++size) {
    EXPECT_TRUE(same_mesh(read::read_ply({"a", text}, size), read::read_ply({"a", text}))) << size;
  }
}

}  // namespace
}  // namespace rayface::test
