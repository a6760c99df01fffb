#include <gmock/gmock.h>

#include "io/reading.hpp"
#include "io/scratch_folder.hpp"
#include "rayface/check.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::ElementsAre;

const std::string kVertices =
    "v 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nvt 0.50 0\r\nvn 0 0 1\r\n";

/// Face 1 is reversed, and face 2 a duplicate.
CheckReport made_up_report() {
  CheckReport report;
  report.findings.resize(2);
  report.findings[0].faces = {1};
  report.findings[1].flaw = Flaw::duplicate;
  report.findings[1].faces = {2};
  return report;
}

std::string fixed_text(const ScratchFolder& folder, const std::string& to, bool flip = false) {
  const Scene scene(read_mesh(folder / "in.obj"), {.backend = Backend::cpu, .flip = flip});
  OutputFile file(folder / to);
  write_fixed_obj(scene, made_up_report(), folder / "in.obj", (folder / to).parent_path(), file);
  file.commit();
  return folder.read(to);
}

TEST(Fix, ChangesOnlyTheFacesThatItMust) {
  const ScratchFolder folder;
  const std::string head = "# by hand\r\nmtllib  absent.mtl\r\n" + kVertices + "o a\r\ns 1\r\n";
  folder.write("in.obj", head +
                             "f 1/1/1  2/1/1 3/1/1\r\nf 1/1/1 2//1 \\\r\n -2/1 4// # why\r\n"
                             "usemtl red\r\nf 1 2 3\r\nl 1 2\r\nf 1 3 4");
  EXPECT_EQ(
      fixed_text(folder, "out.obj"),
      head + "f 1/1/1  2/1/1 3/1/1\r\nf 1/1 4 -2/1 2 # why\r\nusemtl red\r\nl 1 2\r\nf 1 3 4");
  EXPECT_EQ(
      fixed_text(folder, "out.obj", true),
      head +
          "f 1/1 3/1 2/1\r\nf 1/1/1 2//1 \\\r\n -2/1 4// # why\r\nusemtl red\r\nl 1 2\r\nf 1 4 3");
}

TEST(Fix, FacesKeepTheirNumbersThroughALongFile) {
  const ScratchFolder folder;
  const std::string gap = "# " + std::string(200'000, '-') + "\n";
  const auto between = [&](const std::string& faces) {
    return kVertices + "f 1 2 3\n" + gap + faces + gap + "f 2 3 4\n";
  };
  folder.write("in.obj", between("f 1 3 4\n" + gap + "f 1 2 3\n"));
  EXPECT_TRUE(fixed_text(folder, "out.obj") == between("f 1 4 3\n" + gap));
}

TEST(Fix, ACopyInAnotherFolderFindsTheLibraries) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "sub");
  folder.write("my paints.mtl", "newmtl red\nKd 1 0 0\n");
  folder.write("in.obj",
               "mtllib C:\\my paints.mtl absent.mtl\n" + kVertices + "f 1 2 3\nf 1 3 4\nf 1 2 3\n");
  fixed_text(folder, "sub/out.obj");
  const Mesh copy = read_mesh(folder / "sub/out.obj");
  EXPECT_EQ(copy.material_library.size(), 1);
  EXPECT_THAT(copy.missing_libraries, ElementsAre("absent.mtl"));
}

TEST(Fix, RefusesAFileWithOtherFaces) {
  const ScratchFolder folder;
  folder.write("in.obj", kVertices + "f 1 2 3\n");
  OutputFile file(folder / "out.obj");
  const Scene scene(unit_room(), {.backend = Backend::cpu});
  EXPECT_THROW(write_fixed_obj(scene, {}, folder / "in.obj", folder / "", file), InputError);
}

TEST(Fix, AMeshIsWrittenWithItsNamesAndMaterials) {
  Mesh mesh = unit_room().scaled(0.125);
  mesh.objects = {{"", "north wall", "gone", "a\nf 1 2 3 # b\\"}, {0, 1, 2, 0, 3, 3}};
  mesh.materials = {{"steel#3"}, {0, 0, 0, 0, 0, 0}};
  mesh.material_library = {{"steel#3", Rgb{0.25, 0.5, 1}, {2, 0, 0}}};
  const Mesh fixed = fixed_mesh(Scene(mesh, {.backend = Backend::cpu}), made_up_report());

  const ScratchFolder folder;
  OutputFile obj(folder / "a.obj");
  OutputFile mtl(folder / "a.mtl");
  write_obj(fixed, obj, "a.mtl");
  write_mtl(fixed, mtl);
  obj.commit();
  mtl.commit();
  const Mesh copy = read_mesh(folder / "a.obj");
  EXPECT_THAT(names_of(copy.objects),
              ElementsAre("", "north wall", "", "a f 1 2 3 _ b/", "a f 1 2 3 _ b/"));
  const std::vector<Point> was = corners_of(mesh, 1);
  EXPECT_THAT(corners_of(copy, 1), ElementsAre(was[0], was[3], was[2], was[1]));
  EXPECT_EQ(corners_of(copy, 2), corners_of(mesh, 3));
  EXPECT_EQ(copy.materials.names, mesh.materials.names);
  EXPECT_EQ(copy.material_library.at(0).reflectance, mesh.material_library[0].reflectance);
  EXPECT_EQ(copy.material_library.at(0).emission, mesh.material_library[0].emission);
}

}  // namespace
}  // namespace rayface::test
