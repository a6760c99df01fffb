#include <numbers>

#include "query/factors/checks.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(FactorAccuracy);

struct Known {
  std::size_t from, to;
  double factor;
};

/// The GPU has the rays for a tighter tolerance.
void expect_known(Mesh mesh, const std::vector<Known>& answers, GroupBy by = GroupBy::face) {
  const double tolerance = BackendTest::on_gpu() ? 1e-5 : 1e-4;
  const ViewFactors matrix =
      view_factors(BackendTest::prepare(std::move(mesh)), {.by = by, .tolerance = tolerance});
  EXPECT_LE(matrix.report.largest_error, tolerance);
  expect_balanced(matrix);
  for (const auto& [from, to, factor] : answers) {
    EXPECT_NEAR(matrix.factor(from, to), factor, 4 * tolerance) << from << " to " << to;
  }
}

TEST_P(FactorAccuracy, HeavyFacingSquaresMatchTheClosedForm) {
  expect_known(facing_squares(1), {{0, 1, kFacingSquares}});
  expect_known(facing_squares(0.1), {{0, 1, 0.8269945224}});
  expect_known(facing_squares(10), {{0, 1, 0.0031620568}});
}

TEST_P(FactorAccuracy, HeavyRectanglesAtARightAngleMatchTheClosedForm) {
  const auto corner = [](double height) {
    return patch({0, 0, 0}, {1, 0, 0}, {0, 1, 0}) + patch({0, 0, 0}, {0, 0, height}, {1, 0, 0});
  };
  expect_known(corner(1), {{0, 1, 0.2000437761}});
  expect_known(corner(2), {{0, 1, 0.2328526028}, {1, 0, 0.1164263014}});
}

TEST_P(FactorAccuracy, HeavyCoaxialDiscsMatchTheClosedForm) {
  expect_known(disc(1, 0, 2048) + disc(1, 1, 2048).reversed(), {{0, 1, 0.3819660113}});
}

TEST_P(FactorAccuracy, HeavyTinyPatchMatchesTheClosedForm) {
  expect_known(square(1e-3) + square(2, 1).reversed(), {{0, 1, 0.5541264240}});
}

TEST_P(FactorAccuracy, HeavyBlockedSquaresMatchShapirosAnswers) {
  expect_known(sample_scene("shapiro"), {{0, 1, 0.1156206021},
                                         {0, 2, 0.0842042936},
                                         {2, 0, 0.3368171743},
                                         {1, 3, 0.1986131808},
                                         {3, 1, 0.7944527233}});
}

TEST_P(FactorAccuracy, HeavyConvexBodySeesOnlyItsEnclosure) {
  expect_known(room_with_cube(3, 2), {{1, 0, 1}, {0, 1, 0.16}, {0, 0, 0.84}, {1, 1, 0}},
               GroupBy::object);
}

TEST_P(FactorAccuracy, HeavyTiltedPlaneSeesItsShareOfTheGround) {
  const double tilt = std::numbers::pi / 3;
  const Shape plane = patch({0, 0, 0}, {1, 0, 0}, {0, std::cos(tilt), std::sin(tilt)});
  expect_known(plane + square(2e6), {{0, 1, (1 - std::cos(tilt)) / 2}});
}

TEST_P(FactorAccuracy, HeavySurfaceOfUnequalFacesIsWeightedByArea) {
  Shape strips = patch({-0.5, -0.5, 0}, {0.9, 0, 0}, {0, 1, 0});
  strips = strips + patch({0.4, -0.5, 0}, {0.1, 0, 0}, {0, 1, 0}, 6);
  expect_known(objects({{"low", strips}, {"high", square(1, 1).reversed()}}),
               {{0, 1, kFacingSquares}}, GroupBy::object);
}

TEST_P(FactorAccuracy, HeavyCornellLightMatchesThePublishedFactors) {
  const ViewFactors matrix =
      view_factors(prepare(sample_scene("cornell_box")),
                   {.by = GroupBy::object, .tolerance = 1e-4, .from = {"light"}});
  const std::vector expected{0.1232, 0.0, 0.0, 0.1724, 0.1905, 0.1665, 0.0475, 0.1131};
  for (std::size_t to = 0; to < expected.size(); ++to) {
    EXPECT_NEAR(matrix.factor(2, to), expected[to], 3e-4 + 4e-4) << matrix.name(to);
  }
  EXPECT_NEAR(matrix.escaped.factors[2], 0.1867, 3e-4 + 4e-4);
}

/// How an entry's estimates over many seeds lie around the truth.
struct Scatter {
  /// The root mean square of the true errors, over that of the reported ones.
  double ratio;
  /// The share of the estimates within two of their own standard errors.
  double coverage;
  /// The mean error, in its own standard errors.
  double bias;
};

Scatter scatter_over_seeds(const Scene& scene, ViewFactorOptions options, Known known) {
  constexpr int kSeeds = 200;
  double sum = 0;
  double squares = 0;
  double reported = 0;
  double covered = 0;
  for (options.seed = 0; options.seed < kSeeds; ++options.seed) {
    const ViewFactors matrix = view_factors(scene, options);
    const double miss = matrix.factor(known.from, known.to) - known.factor;
    const double error = error_of(matrix, known.from, known.to);
    sum += miss;
    squares += miss * miss;
    reported += error * error;
    covered += std::abs(miss) <= 2 * error ? 1 : 0;
  }
  return {std::sqrt(squares / reported), covered / kSeeds, sum / std::sqrt(squares)};
}

/// The bounds are four standard deviations wide for 200 seeds.
void expect_honest(const Scatter& scatter) {
  EXPECT_NEAR(scatter.ratio, 1, 0.2);
  EXPECT_GE(scatter.coverage, 0.87);
  EXPECT_LE(std::abs(scatter.bias), 4);
}

TEST_P(FactorAccuracy, HeavyErrorsAreHonestForAFixedNumberOfRays) {
  const Scene scene = prepare(facing_squares(1));
  for (const std::uint64_t rays : {625, 1024, 5000}) {
    SCOPED_TRACE(rays);
    expect_honest(scatter_over_seeds(scene, {.rays = rays}, {0, 1, kFacingSquares}));
    expect_honest(scatter_over_seeds(scene, {.rays = rays, .raw = true}, {0, 1, kFacingSquares}));
  }
}

TEST_P(FactorAccuracy, HeavyErrorsAreHonestUnderATolerance) {
  expect_honest(scatter_over_seeds(prepare(sample_scene("shapiro")), {.tolerance = 2e-3},
                                   {0, 1, 0.1156206021}));
}

TEST_P(FactorAccuracy, HeavyErrorsAreHonestForGroupedFaces) {
  const Scene scene =
      prepare(objects({{"low", square(1, 0, 7)}, {"high", square(1, 1, 3).reversed()}}));
  expect_honest(scatter_over_seeds(scene, {.by = GroupBy::object, .tolerance = 5e-3},
                                   {0, 1, kFacingSquares}));
}

TEST_P(FactorAccuracy, HeavyStoppingDoesNotBiasARareTarget) {
  // A run that stopped as soon as it had few hits would come out low.
  expect_honest(scatter_over_seeds(prepare(facing_squares(10)), {.tolerance = 7e-4, .raw = true},
                                   {0, 1, 0.0031620568}));
}

TEST_P(FactorAccuracy, RowThatHitsNothingStillShootsEnoughToFindASmallTarget) {
  const ViewFactors matrix = view_factors(prepare(square(1)), {.tolerance = 1e-4});
  EXPECT_GE(matrix.rays[0], 30'000);
  EXPECT_EQ(matrix.escaped.factors[0], 1);
  EXPECT_GT(matrix.escaped.errors[0], 0);
}

TEST_P(FactorAccuracy, ConvergedRowsGetNoMoreRays) {
  const Shape lone = square(1, 5);
  const ViewFactors matrix = view_factors(prepare(facing_squares(1) + lone), {.tolerance = 3e-4});
  EXPECT_GT(matrix.rays[0], 5 * matrix.rays[2]);
}

TEST_P(FactorAccuracy, EveryEntryMeetsTheTolerance) {
  const ViewFactors matrix = view_factors(prepare(room_with_cube(4, 2)), {.tolerance = 2e-3});
  EXPECT_FALSE(matrix.report.capped);
  EXPECT_LE(std::ranges::max(matrix.errors.view()), 2e-3);
  EXPECT_EQ(std::ranges::max(matrix.errors.view()), matrix.report.largest_error);
}

TEST_P(FactorAccuracy, CapOnRaysIsKeptAndReported) {
  const ViewFactors matrix =
      view_factors(prepare(facing_squares(1)), {.tolerance = 1e-5, .max_rays = 1000});
  EXPECT_TRUE(matrix.report.capped);
  EXPECT_THAT(matrix.rays, testing::Each(1000));
  EXPECT_GT(matrix.report.largest_error, 1e-5);
}

}  // namespace
}  // namespace rayface::test
