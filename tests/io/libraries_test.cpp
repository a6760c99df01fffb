#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <string>

#include "io/reading.hpp"
#include "io/scratch_folder.hpp"

namespace rayface::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

auto named(const std::string& name) { return Field(&Material::name, name); }

class Libraries : public testing::Test {
 public:
  [[nodiscard]] Mesh read_with(const std::string& libraries) const {
    folder.write("a.obj", "mtllib " + libraries + "\nv 0 0 0\nusemtl T\xFCr\nf 1 1 1\n");
    return read_mesh(folder / "a.obj");
  }

  [[nodiscard]] Material material_of(const std::string& mtl) const {
    folder.write("a.mtl", mtl);
    return read_with("a.mtl").material_library.at(0);
  }

  [[nodiscard]] std::string error_in(const std::string& mtl) const {
    return input_error_of([&] { return material_of(mtl); });
  }

  ScratchFolder folder;
};

TEST_F(Libraries, GiveNameReflectanceAndEmission) {
  const Material material = material_of(
      "\xEF\xBB\xBFnewmtl red brick \r\n\tKa 1 1 1\r\nKd 0.5 0.25 0 # a\r\nke 1 \\\n2 3");
  EXPECT_EQ(material.name, "red brick");
  EXPECT_EQ(material.reflectance, (Rgb{0.5, 0.25, 0}));
  EXPECT_EQ(material.emission, (Rgb{1, 2, 3}));
}

TEST_F(Libraries, TakeOneValueForGrey) {
  EXPECT_EQ(material_of("newmtl a\nKd 0.5").reflectance, (Rgb{0.5, 0.5, 0.5}));
}

TEST_F(Libraries, TellAMissingReflectanceFromBlack) {
  EXPECT_EQ(material_of("newmtl a\nmap_Kd a.png\nnewmtl b\nKd 1").reflectance, std::nullopt);
  EXPECT_EQ(material_of("newmtl a\nKd 0 0 0").reflectance, Rgb{});
}

TEST_F(Libraries, LeaveANanColourToTheCommandThatUsesIt) {
  EXPECT_TRUE(std::isnan(material_of("newmtl a\nKd 1 -nan 1").reflectance.value_or(Rgb{})[0]));
}

TEST_F(Libraries, WarnOfASpectralColour) {
  EXPECT_THAT(log_of([&] { EXPECT_FALSE(material_of("newmtl a\nKd spectral a.rfl").reflectance); }),
              HasSubstr("a.mtl:2: skipped a colour that is not RGB"));
}

TEST_F(Libraries, NameTheLineOfABadColour) {
  EXPECT_THAT(error_in("newmtl a\nKd 0,5 0,5 0,5"), HasSubstr("a.mtl:2: '0,5' has a comma"));
  EXPECT_THAT(error_in("newmtl a\n\nKe 1 1"),
              EndsWith("a.mtl:3: a colour needs 1 or 3 values, but has 2"));
  EXPECT_THAT(error_in("Kd 1"), EndsWith("a.mtl:1: a colour comes before any 'newmtl'"));
}

TEST_F(Libraries, SpellANameThatIsNotUtf8AsTheMeshDoes) {
  const Material material = material_of("newmtl T\xFCr");
  EXPECT_THAT(read_with("a.mtl").materials.names, ElementsAre(material.name));
}

TEST_F(Libraries, AreFoundHoweverTheirPathIsSpelt) {
  std::filesystem::create_directory(folder / "sub");
  folder.write("my file.mtl", "newmtl beside");
  folder.write("sub/my file.mtl", "newmtl below");
  for (const char* path : {"my file.mtl", "my\\ file.mtl", "\"my file.mtl\"", "./my file.mtl # a",
                           "MY File.MTL", R"(C:\Users\a b\my file.mtl)"}) {
    EXPECT_THAT(read_with(path).material_library, ElementsAre(named("beside"))) << path;
  }
  for (const char* path : {"sub/my file.mtl", R"(sub\my file.mtl)", R"(.\sub\\my file.mtl)"}) {
    EXPECT_THAT(read_with(path).material_library, ElementsAre(named("below"))) << path;
  }
}

TEST_F(Libraries, AreAllReadAndTheFirstDefinitionWins) {
  folder.write("1.mtl", "newmtl a\nKd 1");
  folder.write("2 2.mtl", "newmtl b\nnewmtl a\nKd 0");
  folder.write("3.mtl", "newmtl c");
  const Mesh mesh = read_with("1.mtl  2 2.mtl\nmtllib 3.mtl 1.mtl");
  EXPECT_THAT(mesh.material_library, ElementsAre(named("a"), named("b"), named("c")));
  EXPECT_EQ(mesh.material_library.at(0).reflectance, (Rgb{1, 1, 1}));
  EXPECT_THAT(mesh.missing_libraries, IsEmpty());
}

TEST_F(Libraries, AreListedIfMissing) {
  folder.write("here.mtl", "newmtl a");
  const Mesh mesh = read_with("not here.mtl here.mtl .");
  EXPECT_THAT(mesh.material_library, ElementsAre(named("a")));
  EXPECT_THAT(mesh.missing_libraries, ElementsAre("not here.mtl", "."));
}

}  // namespace
}  // namespace rayface::test
