#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "io/reading.hpp"
#include "io/scratch_folder.hpp"

namespace rayface::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

Mesh read_file(const std::string& name, const std::string& bytes) {
  const ScratchFolder folder;
  folder.write(name, bytes);
  return read_mesh(folder / name);
}

std::string error_in(const std::string& name, const std::string& bytes) {
  return input_error_of([&] { read_file(name, bytes); });
}

template <typename Number>
std::string packed(std::initializer_list<Number> numbers, bool big_endian = false) {
  std::string bytes;
  for (const Number& number : numbers) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    if (big_endian) std::reverse(bytes.end() - sizeof number, bytes.end());
  }
  return bytes;
}

const std::string kTriangleBytes = packed<float>({0, 0, 0, 1, 0, 0, 0, 2, 0});
const auto kIsTheTriangle = ElementsAre(Point{0, 0, 0}, Point{1, 0, 0}, Point{0, 2, 0});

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
      EXPECT_THAT(error_in("a.stl", file.substr(0, size)), HasSubstr("a.stl:")) << size;
    }
  }
}

TEST(Stl, RefusesACoordinateThatIsNotFinite) {
  EXPECT_THAT(error_in("a.stl", solid("a", "0 nan 0")),
              EndsWith("a.stl:6: 'nan' is not a finite number"));
  std::string binary = binary_stl();
  binary.replace(binary.size() - 6, 4, packed<float>({NAN}));
  EXPECT_THAT(error_in("a.stl", binary), EndsWith("a.stl: vertex 2 is not finite"));
}

TEST(Stl, KeepsAllDigitsOfAText) {
  for (const char* vertex : {"5000000.123 +2.5e-1 0", "5000000,123 0,25 0"}) {
    EXPECT_EQ(read_file("a.stl", solid("a") + solid("b", vertex)).vertices.back(),
              (Point{5000000.123, 0.25, 0}));
  }
}

TEST(Stl, RefusesASecondSolidThatWasCutShort) {
  const std::string second = solid("b").substr(0, solid("b").find("endsolid"));
  EXPECT_THAT(error_in("a.stl", solid("a") + second), EndsWith("ends before 'endsolid'"));
}

TEST(Stl, ReadsABinaryFileWhoseTitleStartsLikeAText) {
  const Mesh mesh = read_file("a.stl", binary_stl().replace(0, 8, "solid a\n"));
  EXPECT_THAT(corners_of(mesh, 0), kIsTheTriangle);
}

TEST(Stl, RefusesAFacetOfFourVertices) {
  EXPECT_THAT(error_in("a.stl", solid("a", "1 1 0\nvertex 0 1 0")),
              HasSubstr("more than 3 vertices"));
}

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
      EXPECT_THAT(error_in("a.ply", file.substr(0, size)), HasSubstr("a.ply:")) << size;
    }
  }
}

TEST(Ply, NamesWhatIsWrongWithAFace) {
  EXPECT_THAT(error_in("a.ply", ascii_ply("3 0 1 3")),
              EndsWith("face 0 has a vertex index out of range"));
  EXPECT_THAT(error_in("a.ply", ascii_ply("3 0 1 2.5")), HasSubstr("a.ply:14: '2.5' is not"));
  EXPECT_THAT(error_in("a.ply", ascii_ply("3 0 1 2 0")),
              EndsWith("a.ply:14: the line has too many values"));
  EXPECT_THAT(error_in("a.ply", ascii_ply("3 0 1 2\n3 0 1 2")),
              HasSubstr("a.ply:15: the file is longer"));
}

TEST(Ply, RefusesVerticesWithoutZ) {
  std::string file = ascii_ply();
  file[file.find('z')] = 'w';
  EXPECT_THAT(error_in("a.ply", file), EndsWith("the element 'vertex' has no z"));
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

/// One triangle, shown by a node with a lamp's material and by its mirrored child with another.
std::string gltf(const std::string& buffer_uri) {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [1]}],
    "nodes": [{"name": "mirrored", "mesh": 1, "scale": [-1, 1, 1]},
              {"name": "ceiling lamp", "mesh": 0, "translation": [0, 0, 5], "children": [0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0},
                               {"attributes": {"POSITION": 0}, "indices": 1, "mode": 0}]},
               {"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 1}]}],
    "materials": [{"name": "lamp", "emissiveFactor": [1, 0.5, 0],
                   "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.5, 0.75, 1]}},
                  {"name": "lamp"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5125, "count": 3, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 12}],
    "buffers": [{)" +
         buffer_uri + R"("byteLength": 48}]})";
}

Mesh read_gltf(std::uint32_t last_index = 2) {
  const ScratchFolder folder;
  folder.write("a.gltf", gltf(R"("uri": "a.bin", )"));
  folder.write("a.bin", kTriangleBytes + packed<std::uint32_t>({0, 1, last_index}));
  return read_mesh(folder / "a.gltf");
}

TEST(Gltf, PlacesEachNodeAndKeepsTheFrontOfAMirroredOne) {
  const Mesh mesh = read_gltf();
  EXPECT_THAT(names_of(mesh.objects), ElementsAre("ceiling lamp", "mirrored"));
  EXPECT_THAT(corners_of(mesh, 0), ElementsAre(Point{0, 0, 5}, Point{1, 0, 5}, Point{0, 2, 5}));
  EXPECT_THAT(corners_of(mesh, 1), ElementsAre(Point{0, 2, 5}, Point{-1, 0, 5}, Point{0, 0, 5}));
}

TEST(Gltf, KeepsMaterialsOfTheSameNameApart) {
  const Mesh mesh = read_gltf();
  EXPECT_THAT(names_of(mesh.materials), ElementsAre("lamp", "lamp#1"));
  ASSERT_EQ(mesh.material_library.size(), 2);
  EXPECT_EQ(mesh.material_library[0].reflectance, (Rgb{0.25, 0.5, 0.75}));
  EXPECT_EQ(mesh.material_library[0].emission, (Rgb{1, 0.5, 0}));
}

TEST(Gltf, RefusesAnIndexOutOfRange) {
  EXPECT_THAT(input_error_of([] { read_gltf(3); }), HasSubstr("a.gltf: "));
}

TEST(Gltf, ReadsTheBinaryContainer) {
  std::string json = gltf("");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<std::uint32_t>(json.size());
  const std::string file = "glTF" + packed<std::uint32_t>({2, size + 76, size}) + "JSON" + json +
                           packed<std::uint32_t>({48}) + std::string("BIN\0", 4) + kTriangleBytes +
                           packed<std::uint32_t>({0, 1, 2});
  EXPECT_EQ(read_file("a.glb", file).vertices, read_gltf().vertices);
}

}  // namespace
}  // namespace rayface::test
