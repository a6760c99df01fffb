#include <cstdint>
#include <tuple>

#include "io/mesh_files.hpp"
#include "io/read/formats.hpp"
#include "io/same_mesh.hpp"
#include "rayface/elements.hpp"

namespace rayface::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

/// Positive if all faces of a closed mesh look outwards.
double enclosed_volume(const Mesh& mesh) {
  double sum = 0;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    // About a point that lies in no face's plane, so that each face counts.
    const Vec3d arm = std::bit_cast<Vec3d>(corners_of(mesh, face)[0]) - Vec3d{0.3, 0.17, 0.41};
    sum += dot(area_vector(mesh, face), arm) / 3;
  }
  return sum;
}

/// Version 2.2, with the corners of the unit cube as nodes 1 to 8, and its middle as a distant tag.
std::string msh2(const std::string& elements) {
  return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n4\n2 1 \"hot floor\"\n2 2 \"all\"\n"
         "3 1 \"steel\"\n1 7 \"edge\"\n$EndPhysicalNames\n$Nodes\n9\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 "
         "0 1 0\n"
         "5 0 0 1\n6 1 0 1\n7 1 1 1\n8 0 1 1\n900000 .5 .5 .5\n$EndNodes\n$Elements\n1\n" +
         elements + "$EndElements\n";
}

const std::string kHexahedron = "1 5 2 1 4 1 2 3 4 5 6 7 8\n";
const std::string kTwoPrisms = "1 6 0 1 2 3 5 6 7\n2 6 0 1 4 3 5 8 7\n";

TEST(Msh, TheBoundaryOfEachShapeFacesOutwardsHoweverItIsNumbered) {
  for (const auto& [elements, faces, volume] :
       std::initializer_list<std::tuple<std::string, int, double>>{
           {"1 4 0 1 2 4 5\n", 4, 1.0 / 6},
           {"1 4 0 2 1 4 5\n", 4, 1.0 / 6},
           {"1 11 0 1 2 4 5 3 3 3 3 3 3\n", 4, 1.0 / 6},
           {"1 7 0 1 2 3 4 900000\n", 5, 1.0 / 6},
           {kTwoPrisms, 8, 1},
           {kHexahedron, 6, 1},
           {"1 5 0 1 2 3 3 5 6 7 7\n", 5, 0.5}}) {
    const Mesh mesh = read_file("a.msh", msh2(elements));
    EXPECT_EQ(mesh.face_count(), faces) << elements;
    EXPECT_NEAR(enclosed_volume(mesh), volume, 1e-14) << elements;
  }
}

TEST(Msh, SurfaceElementsComeFirstAndNameTheBoundary) {
  const Mesh mesh = read_file(
      "a.msh", msh2(kHexahedron + "2 1 2 7 1 1 2\n3 3 2 1 5 1 2 3 4\n4 3 2 7 6 5 6 7 8\n"));
  EXPECT_THAT(names_of(mesh.objects),
              ElementsAre("hot floor", "Physical Surface 7", "steel", "steel", "steel", "steel"));
  EXPECT_THAT(mesh.groups.names, ElementsAre("Surface 5", "Surface 6", "Volume 4"));
  EXPECT_THAT(names_of(mesh.materials), Each("steel"));
  EXPECT_NEAR(enclosed_volume(mesh), 1, 1e-14);
}

TEST(Msh, AnElementInSeveralGroupsCountsOnceUnderTheSmallest) {
  const std::string faces = "2 3 2 2 5 1 2 3 4\n3 3 2 1 5 1 2 3 4\n4 3 2 2 6 5 6 7 8\n";
  EXPECT_THAT(names_of(read_file("a.msh", msh2(faces)).objects), ElementsAre("hot floor", "all"));
  const Mesh solid =
      read_file("a.msh", msh2(faces + kHexahedron + replace_first(kHexahedron, "2 1 4", "2 3 4")));
  EXPECT_THAT(solid.objects.names, ElementsAre("hot floor", "all", "steel"));
  EXPECT_EQ(area_of(solid), 6);
}

TEST(Msh, KeepsASurfaceInsideTheVolumeOnlyIfItHasAGroup) {
  EXPECT_EQ(read_file("a.msh", msh2(kTwoPrisms + "3 3 2 0 1 1 3 7 5\n")).face_count(), 8);
  EXPECT_EQ(read_file("a.msh", msh2(kTwoPrisms + "3 3 2 1 1 1 3 7 5\n")).face_count(), 9);
}

TEST(Msh, PassesOverParametricCoordinates) {
  const Mesh mesh =
      read_file("a.msh",
                "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$ParametricNodes\n3\n1 0 0 0 0 1\n"
                "2 1 0 0 1 1 0.5\n3 0 2 0 2 1 0.5 0.5\n$EndParametricNodes\n$Elements\n1\n1 2 0 1 "
                "2 3\n$EndElements\n");
  EXPECT_THAT(corners_of(mesh, 0), kIsTheTriangle);
}

TEST(Msh, KeepsBothFacesOfAThinSheet) {
  EXPECT_THAT(read_file("a.msh", msh2("1 2 1 1 1 2 3\n2 2 1 2 1 3 2\n")).corners,
              ElementsAre(0, 1, 2, 0, 2, 1));
}

// Gmsh meshed a unit cube with the physical groups "floor", "walls" and "air" for these.
constexpr std::array kMshSamples{"box_22.msh", "box_22_binary.msh", "box_41.msh",
                                 "box_41_binary.msh"};

TEST(Msh, BothVersionsAsTextAndBinaryGiveTheSameBox) {
  for (const char* name : kMshSamples) {
    const Mesh mesh = read_sample(name);
    EXPECT_TRUE(same_mesh(mesh, read_sample(kMshSamples[0]))) << name;
    EXPECT_THAT(mesh.objects.names, testing::UnorderedElementsAre("floor", "walls", "air"));
    EXPECT_NEAR(area_of(mesh), 6, 1e-14);
    EXPECT_NEAR(enclosed_volume(mesh), 1, 1e-14);
  }
}

TEST(Msh, PartitionsChangeNeitherTheBoundaryNorItsNames) {
  const Mesh mesh = read_sample("box_41_partitioned.msh");
  EXPECT_THAT(names_of(mesh.objects),
              testing::UnorderedElementsAreArray(names_of(read_sample("box_41.msh").objects)));
}

TEST(Msh, RefusesAFileThatWasCutShort) {
  for (const char* name : kMshSamples) {
    const std::string file = sample_bytes(name);
    for (std::size_t size = 0; size < file.rfind("$EndElements"); size += 7) {
      EXPECT_THAT(input_error_of([&] {
                    return read::read_msh({"a", file.substr(0, size)});
                  }),
                  testing::StartsWith("a:"))
          << size;
    }
  }
}

TEST(Msh, NamesWhatItCannotRead) {
  EXPECT_THAT(file_error("a.msh", msh2("1 2 0 1 2 9\n")),
              EndsWith("a.msh:25: node 9 has not been defined"));
  EXPECT_THAT(file_error("a.msh", msh2("1 74 0\n")),
              HasSubstr("elements of type 74 cannot be read"));
  EXPECT_THAT(file_error("a.msh", msh2("1 1 0 1 2\n")), EndsWith("only points, lines or curves"));
  EXPECT_THAT(file_error("a.msh", "$MeshFormat\n4 0 8\n"),
              EndsWith("version 4; save it as version 4.1 or 2.2"));
  EXPECT_THAT(file_error("a.msh", "(0 \"Fluent\")\n"), HasSubstr("this is not a Gmsh file"));
}

TEST(Elements, AreCheckedBeforeTheyAreUsed) {
  const auto error = [](const Elements& volumes) {
    return input_error_of(
        [&] { return make_mesh_from_elements(std::vector<Point>(4), {}, volumes); });
  };
  EXPECT_EQ(error({{0, 1, 2}, {0, 3}, {}, {}}), "volume element 0 cannot have 3 corners");
  EXPECT_EQ(error({{0, 1, 2, 4}, {0, 4}, {}, {}}),
            "volume element 0 uses node 4, but there are only 4");
  EXPECT_THAT(error({{0, 1, 2, 3}, {0, 5}, {}, {}}), HasSubstr("must rise from 0"));
}

}  // namespace
}  // namespace rayface::test
