#include "query/factors/checks.hpp"
#include "rayface/error.hpp"

namespace rayface::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

RAYFACE_BACKEND_SUITE(FactorMatrix);

TEST_P(FactorMatrix, ClosedRoomIsBalancedAndStaysClosed) {
  const ViewFactors matrix = view_factors(prepare(room_with_cube(5, 3)), {.rays = 512});
  expect_balanced(matrix);
  EXPECT_THAT(matrix.escaped.factors, Each(0));
  EXPECT_THAT(matrix.back.factors, Each(0));
  EXPECT_EQ(matrix.report.unplaced, 0);
  EXPECT_THAT(matrix.report.inconsistent, IsEmpty());
  EXPECT_GT(matrix.report.closure_residual, 1e-3);
  EXPECT_GT(matrix.report.reciprocity_residual, 1e-3);
}

TEST_P(FactorMatrix, FlatRoomClosesWithoutFacesSeeingThemselves) {
  const Shape room = cuboid({0, 0, 0}, {100, 100, 0.1}, 8).reversed();
  const ViewFactors matrix = view_factors(prepare(room), {.rays = 1024});
  expect_balanced(matrix);
  for (std::size_t row = 0; row < matrix.size(); ++row) ASSERT_EQ(matrix.factor(row, row), 0);
}

TEST_P(FactorMatrix, TooFewRaysStillGiveABalancedMatrix) {
  const Scene scene = prepare(room_with_cube(3, 2));
  for (const std::uint64_t rays : {1, 2, 5, 17}) {
    const ViewFactors matrix = view_factors(scene, {.rays = rays});
    expect_balanced(matrix);
    EXPECT_THAT(matrix.escaped.factors, Each(0));
  }
}

TEST_P(FactorMatrix, RowsThatCannotCloseDoNotKeepTheOthersOpen) {
  // The few rays of these plates all find the other, whose area differs.
  const Shape plates = square(1) + square(0.9999, 1e-4).reversed();
  const Shape room = unit_room(6).moved({2, 0, 0});
  const ViewFactors matrix = view_factors(prepare(room + plates), {.rays = 16});
  EXPECT_NEAR(matrix.report.unplaced, 2e-4, 1e-6);
  expect_balanced(matrix);
  for (std::size_t row = 0; row < room.faces.size(); ++row) ASSERT_EQ(matrix.factor(row, row), 0);
}

TEST_P(FactorMatrix, FacesOfVeryDifferentSizesAreBalanced) {
  const Mesh mesh = scattered(300, 0.8, 1) + square(1e-5, 1.9).reversed() + square(1e3, -2);
  for (const bool two_sided : {false, true}) {
    expect_balanced(view_factors(prepare(mesh), {.two_sided = two_sided, .rays = 256}));
  }
}

TEST_P(FactorMatrix, StreetCanyonStaysOpen) {
  const Shape canyon = patch({0, 0, 0}, {2, 0, 0}, {0, 9, 0}, 5) +
                       patch({0, 0, 0}, {0, 9, 0}, {0, 0, 3}, 1) +
                       patch({2, 0, 0}, {0, 0, 1}, {0, 9, 0}, 3);
  const Scene scene = prepare(canyon);
  const ViewFactors matrix = view_factors(scene, {.tolerance = 5e-3});
  expect_balanced(matrix);
  const Counts counts = count(scene, {.rays = 1 << 16});
  for (std::size_t face = 0; face < matrix.size(); ++face) {
    EXPECT_NEAR(matrix.escaped.factors[face], counts.escaped[face] * 0x1p-16, 4 * 5e-3);
  }
}

TEST_P(FactorMatrix, RawRowsArePlainSharesOfTheirRays) {
  const ViewFactors matrix =
      view_factors(prepare(room_with_cube(2, 1)), {.rays = 333, .raw = true});
  expect_closed_rows(matrix);
  EXPECT_EQ(matrix.report.rays, 30 * 333);
  for (const double factor : matrix.factors.view()) {
    ASSERT_NEAR(factor * 333, std::round(factor * 333), 1e-10);
  }
}

TEST_P(FactorMatrix, ReversedFaceShowsInBackAndIsTheOnlyOneBlamed) {
  Shape room = unit_room();
  std::ranges::reverse(room.faces[3]);
  const ViewFactors matrix = view_factors(prepare(room));
  expect_balanced(matrix);
  EXPECT_EQ(matrix.escaped.factors[3], 1);
  for (const std::size_t face : {0, 1, 2, 4, 5}) {
    EXPECT_NEAR(matrix.back.factors[face], 0.2, 5e-3);
    EXPECT_EQ(matrix.report.received_back[face], 0);
  }
  EXPECT_GT(matrix.report.received_back[3], 0);
}

TEST_P(FactorMatrix, FloorUnderABoxKeepsItsCoveredShareInBack) {
  const Shape box = cuboid({0.25, 0.25, 0}, {0.75, 0.75, 0.5});
  const ViewFactors matrix = view_factors(prepare(unit_room() + box));
  expect_balanced(matrix);
  EXPECT_NEAR(matrix.back.factors[4], 0.25, 1e-6);
}

TEST_P(FactorMatrix, EachSideHasItsOwnRowAndColumn) {
  const ViewFactors matrix = view_factors(prepare(square(1) + square(1, 1)), {.two_sided = true});
  ASSERT_EQ(matrix.size(), 4);
  expect_balanced(matrix);
  EXPECT_THAT(matrix.columns.view(), ElementsAre(3, 0));
  EXPECT_NEAR(matrix.factor(0, 3), kFacingSquares, 4e-3);
  EXPECT_THAT(matrix.back.factors, Each(0));
}

TEST_P(FactorMatrix, BacksOfASheetModelledTwiceAreBuried) {
  const Scene scene = prepare(sample_scene("shapiro"));
  const ViewFactors matrix = view_factors(scene, {.two_sided = true});
  expect_balanced(matrix);
  EXPECT_THAT(matrix.report.inconsistent, IsEmpty());
  EXPECT_EQ(matrix.back.factors[5], 1);
  EXPECT_NEAR(matrix.factor(0, 4), 0.0842042936, 4e-3);
  EXPECT_EQ(matrix.factor(0, 7), 0);
  const ViewFactors raw = view_factors(scene, {.two_sided = true, .raw = true});
  EXPECT_EQ(raw.back.factors[7], 1);
}

TEST_P(FactorMatrix, OnlyTheOutermostLayersOfASheetAreOpen) {
  // Searches skip eight of the ten layers. Side 19 is the back of its lowest, and 21 that of the
  // other sheet.
  Shape layers;
  for (int layer = 0; layer < 10; ++layer) layers = layers + square(1);
  const ViewFactors matrix =
      view_factors(prepare(layers + square(2).reversed()), {.two_sided = true});
  EXPECT_THAT(matrix.report.inconsistent, IsEmpty());
  EXPECT_LT(matrix.report.closure_residual, 5e-3);
  EXPECT_EQ(matrix.escaped.factors[0], 1);
  EXPECT_THAT(std::span(matrix.back.factors).subspan(1, 19), Each(1));
  EXPECT_NEAR(matrix.escaped.factors[21], 0.75, 1e-6);
}

TEST_P(FactorMatrix, WallsThatPartOrCrossByAFewEpsilonsAreReciprocal) {
  constexpr double kEpsilon = 0x1p-19;
  for (const double start : {0.0, -1.5 * kEpsilon}) {
    const Shape skew = patch({-0.5, -0.5, start}, {0, 1, 0}, {1, 0, 3 * kEpsilon});
    const Scene scene = prepare(square(1) + skew + facing_squares(1).moved({0, 0, -0.5}));
    for (const bool two_sided : {false, true}) {
      const ViewFactors matrix = view_factors(scene, {.two_sided = two_sided});
      EXPECT_THAT(matrix.report.inconsistent, IsEmpty()) << start << ' ' << two_sided;
      EXPECT_LT(matrix.report.reciprocity_residual, 0.01) << start << ' ' << two_sided;
    }
  }
}

TEST_P(FactorMatrix, FaceWithoutAreaKeepsAnEmptyRow) {
  const Shape line = face_through({{0, 0, 2}, {1, 0, 2}, {2, 0, 2}});
  const ViewFactors matrix = view_factors(prepare(line + facing_squares(1)));
  expect_balanced(matrix);
  EXPECT_EQ(matrix.rays[0], 0);
  EXPECT_NEAR(matrix.factor(1, 2), kFacingSquares, 4e-3);
  EXPECT_EQ(view_factors(prepare(line)).factors.size(), 0);
}

TEST_P(FactorMatrix, UnitAndPlaceDoNotMatter) {
  for (const Shape& room : {unit_room().scaled(1e-30), unit_room().scaled(1e30),
                            unit_room().moved({500000.123, 5000000.456, 0})}) {
    const ViewFactors matrix = view_factors(prepare(room));
    expect_balanced(matrix);
    EXPECT_NEAR(matrix.factor(0, 1), kFacingSquares, 4e-3);
    EXPECT_GT(error_of(matrix, 0, 1), 1e-4);
  }
}

TEST_P(FactorMatrix, ChosenRowsCostOnlyTheirOwnRays) {
  const ViewFactors matrix =
      view_factors(prepare(room_with_cube(4, 1)), {.rays = 100, .from = {"c?b*", "7"}});
  EXPECT_EQ(matrix.report.rays, 7 * 100);
  EXPECT_EQ(matrix.rays[7], 100);
  expect_closed_rows(matrix);
}

TEST_P(FactorMatrix, FacesThatAreNotChosenStillBlock) {
  const ViewFactors matrix =
      view_factors(prepare(sample_scene("shapiro")), {.from = {"0"}, .to = {"1"}});
  EXPECT_THAT(matrix.columns.view(), ElementsAre(1));
  EXPECT_NEAR(matrix.factor(0, 1), 0.1156206021, 4e-3);
  EXPECT_NEAR(matrix.escaped.factors[0], 1 - kFacingSquares, 4e-3);
}

TEST_P(FactorMatrix, ChosenColumnsArePooledOnlyWithEachOther) {
  const ViewFactors matrix = view_factors(prepare(unit_room()), {.to = {"[01]"}});
  EXPECT_EQ(matrix.factor(0, 1), matrix.factor(1, 0));
  EXPECT_NEAR(matrix.factor(2, 0), 0.2, 5e-3);
  EXPECT_EQ(matrix.factor(0, 2), 0);
}

TEST_P(FactorMatrix, BlockersHaveNoRowAndCountAsBack) {
  Mesh mesh = facing_squares(1) + square(0.5, 0.75).reversed();
  mesh.blocker_count = 1;
  const ViewFactors matrix = view_factors(prepare(mesh));
  ASSERT_EQ(matrix.size(), 2);
  expect_balanced(matrix);
  EXPECT_NEAR(matrix.back.factors[0], 0.0842042936, 4e-3);
}

TEST_P(FactorMatrix, ProgressEndsAtAllRaysAndCanCancel) {
  const Scene scene = prepare(unit_room());
  std::pair<std::uint64_t, std::uint64_t> last;
  const auto note = [&](std::uint64_t done, std::uint64_t total) { last = {done, total}; };
  const std::uint64_t rays = view_factors(scene, {.progress = note}).report.rays;
  EXPECT_EQ(last, std::pair(rays, rays));

  const auto cancel = [](std::uint64_t, std::uint64_t) { throw std::range_error("stop"); };
  EXPECT_THROW((void)view_factors(scene, {.progress = cancel}), std::range_error);
}

TEST(FactorOptions, BadOnesAreRefusedWithTheCause) {
  const Scene scene(room_with_cube(1, 1), {.backend = Backend::cpu});
  const auto refuses = [&](const ViewFactorOptions& options, const char* cause) {
    EXPECT_THAT([&] { return view_factors(scene, options); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses({.tolerance = 0}, "tolerance");
  refuses({.tolerance = std::nan("")}, "tolerance");
  refuses({.max_rays = 0}, "at least one ray");
  refuses({.rays = kMaxRays}, "past the limit");
  refuses({.from = {"room", "attic"}}, "'attic' matches no face");
  refuses({.by = GroupBy::object, .to = {"0"}}, "'0' matches no surface");
}

}  // namespace
}  // namespace rayface::test
