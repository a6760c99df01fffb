#include <gmock/gmock.h>

#include "io/reading.hpp"
#include "io/scratch_folder.hpp"
#include "rayface/write_matrix.hpp"

namespace rayface::test {
namespace {

using testing::HasSubstr;

/// Three surfaces, of which the second was not asked for.
ViewFactors two_of_three_rows(std::vector<std::string> names) {
  ViewFactors matrix;
  matrix.names = std::move(names);
  matrix.areas = {1, 1, 4};
  matrix.rays = {8, 0, 8};
  matrix.row_starts = {0, 1, 1, 4};
  matrix.columns = Values(std::vector<std::uint32_t>{2, 0, 1, 2});
  matrix.factors = Values(std::vector<double>{1 + 1e-15, 0.25, 0.125, 0.625});
  matrix.escaped.factors = matrix.back.factors = {0, 0, 0};
  return matrix;
}

/// Writes for Elmer unless there is a zone.
std::string solver_input(const ViewFactors& matrix, const std::string& zone = "") {
  const ScratchFolder folder;
  OutputFile file(folder / "a");
  zone.empty() ? write_elmer(matrix, file) : write_energyplus(matrix, zone, file);
  file.commit();
  return folder.read("a");
}

TEST(EnergyPlus, GetsEveryPairOfTheEnclosureByName) {
  EXPECT_EQ(solver_input(two_of_three_rows({"-x wall", "a,b", "007"}), "West Zone"),
            "ZoneProperty:UserViewFactors:BySurfaceName,\n  West Zone,\n  -x wall, -x wall, 0,\n"
            "  -x wall, 007, 1,\n  007, -x wall, 0.25,\n  007, 007, 0.625;\n");
}

TEST(EnergyPlus, GetsNoNameThatItWouldReadAsAnother) {
  const auto error = [](const std::string& name, const std::string& zone = "z") {
    return input_error_of([&] {
      return solver_input(two_of_three_rows({"wall", "b", name}), zone);
    });
  };
  for (const std::string name : {"a,b", "a;Zone", "a!b", "a\nb", " a"}) {
    EXPECT_THAT(error(name), HasSubstr("cannot read the name of the surface")) << name;
    EXPECT_THAT(error("a", name), HasSubstr("cannot read the name of the zone")) << name;
  }
  EXPECT_THAT(error(std::string(101, 'a')), HasSubstr("longer than 100"));
  EXPECT_THAT(error(""), HasSubstr("needs a name for each surface"));
  EXPECT_THAT(error("WALL"), HasSubstr("it would take 'WALL' for 'wall'"));
}

TEST(Elmer, GetsEachRowAfterItsLengthAndNumberedWithinTheEnclosure) {
  EXPECT_THAT(log_of([] {
                EXPECT_EQ(solver_input(two_of_three_rows({})),
                          "1\n1 2 1.000000000000001\n2\n2 1 0.25\n2 2 0.625\n");
              }),
              HasSubstr("surfaces that have no row, such as '1'"));
}

TEST(SolverInput, RefusesAGroupingThatTheSolverLacks) {
  ViewFactors matrix = two_of_three_rows({});
  EXPECT_THAT(input_error_of([&] { return solver_input(matrix, "z"); }), HasSubstr("--by object"));
  matrix.two_sided = true;
  EXPECT_THAT(input_error_of([&] { return solver_input(matrix); }), HasSubstr("--two-sided"));
  EXPECT_THAT(input_error_of([] {
                return solver_input(two_of_three_rows({"a", "b", "c"}));
              }),
              HasSubstr("--by face"));
}

}  // namespace
}  // namespace rayface::test
