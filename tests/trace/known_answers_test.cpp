// The share of a face's rays that ends on another is the view factor between them.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "support/backends.hpp"
#include "support/closed_forms.hpp"
#include "support/counting.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(KnownAnswer);
RAYFACE_BACKEND_SUITE(NoBuiltInLength);

HitTable hits_in(Mesh mesh, std::uint64_t rays = 1 << 18) {
  return {BackendTest::prepare(std::move(mesh)), {.rays = rays}};
}

Shape facing_squares(double gap) { return square(1) + square(1, gap).reversed(); }

/// Facing unit squares, and between them a plate that is modelled on both sides.
Shape shapiro() { return facing_squares(1) + square(0.5, 0.75).reversed() + square(0.5, 0.75); }

void expect_shapiro_factors(const HitTable& hits) {
  EXPECT_TRUE(is_about(hits.share(0, 1), 0.1156206021));
  EXPECT_TRUE(is_about(hits.share(0, 2), 0.0842042936));
  EXPECT_TRUE(is_about(hits.share(2, 0), 0.3368171743));
  EXPECT_TRUE(is_about(hits.share(1, 3), 0.1986131808));
  EXPECT_TRUE(is_about(hits.share(3, 1), 0.7944527233));
}

void expect_cube_factors(const Shape& cube) {
  const HitTable hits = hits_in(cube, 1 << 15);
  EXPECT_TRUE(all_end_on_fronts(hits.counts));
  for (int from = 0; from < 6; ++from) {
    for (int to = 0; to < 6; ++to) {
      const double factor = from / 2 == to / 2 ? kFacingSquares : kPerpendicularSquares;
      EXPECT_TRUE(is_about(hits.share(from, to), from == to ? 0 : factor));
    }
  }
}

TEST_P(KnownAnswer, FacingSquares) {
  for (const auto& [gap, factor] :
       {std::pair{1.0, kFacingSquares}, {0.1, 0.8269945224}, {10, 0.0031620568}}) {
    const HitTable hits = hits_in(facing_squares(gap));
    EXPECT_TRUE(is_about(hits.share(0, 1), factor)) << gap;
    EXPECT_TRUE(is_about(hits.share(1, 0), factor)) << gap;
  }
}

TEST_P(KnownAnswer, SquaresAtARightAngle) {
  const HitTable hits = hits_in(sample_scene("perpendicular_plates"));
  EXPECT_TRUE(is_about(hits.share(0, 1), kPerpendicularSquares));
  EXPECT_TRUE(is_about(hits.share(1, 0), kPerpendicularSquares));
}

TEST_P(KnownAnswer, UnequalFacesAtARightAngle) {
  const Shape corner = patch({}, {1, 0, 0}, {0, 1, 0}) + patch({}, {0, 1, 0}, {0, 0, 2});
  const HitTable hits = hits_in(corner.tilted(1));
  EXPECT_TRUE(is_about(hits.share(0, 1), 0.2328526028));
  EXPECT_TRUE(is_about(hits.share(1, 0), 0.1164263014));
}

TEST_P(KnownAnswer, CoaxialDiscs) {
  // Polygons of so many corners lack 0.01% of a disc's area.
  const HitTable hits = hits_in(disc(1, 0, 256) + disc(1, 1, 256).reversed());
  EXPECT_TRUE(is_about(hits.share(0, 1), 0.3819660113, 1e-4));
}

TEST_P(KnownAnswer, TinyPatchUnderASquareShowsCosineWeighting) {
  EXPECT_TRUE(is_about(hits_in(square(1e-3) + square(2, 1).reversed()).share(0, 1), 0.5541264240));
}

TEST_P(KnownAnswer, ConvexBodyInAnEnclosure) {
  const Shape body = cuboid({0.3, 0.3, 0.3}, {0.7, 0.7, 0.7});
  constexpr std::uint64_t kRays = 1 << 15;
  const HitTable hits = hits_in(body + unit_room(), kRays);
  EXPECT_TRUE(all_end_on_fronts(hits.counts));
  EXPECT_GE(*std::min_element(hits.faces.begin(), hits.faces.begin() + 6 * kRays), 6);
  const std::uint64_t on_body = total(std::span(hits.counts.received_front).first(6));
  EXPECT_TRUE(is_about({on_body, 6 * kRays}, 0.4 * 0.4));
}

TEST_P(KnownAnswer, SlopeSeesItsShareOfTheSky) {
  for (const double degrees : {30, 90, 150}) {
    const double tilt = degrees * std::numbers::pi / 180;
    const Shape slope = patch({}, {1, 0, 0}, {0, std::cos(tilt), std::sin(tilt)});
    const HitTable hits = hits_in(slope + square(1e4), 1 << 16);
    EXPECT_TRUE(is_about(hits.share(0, kEscaped), (1 + std::cos(tilt)) / 2, 1e-3)) << degrees;
  }
}

TEST_P(KnownAnswer, ShapirosObstruction) {
  expect_shapiro_factors(hits_in(sample_scene("shapiro")));
}

TEST_P(KnownAnswer, CornellBoxFromItsLight) {
  const HitTable hits = hits_in(sample_scene("cornell_box"), 1 << 16);
  const auto light_to = [&](int first, int last) {
    Share sum{0, hits.rays};
    for (int face = first; face <= last; ++face) sum.hits += hits.share(2, face).hits;
    return sum;
  };
  constexpr double kDoubt = 3e-4;
  EXPECT_TRUE(is_about(light_to(0, 0), 0.1232, kDoubt)) << "floor";
  EXPECT_TRUE(is_about(light_to(1, 2), 0)) << "ceiling and light";
  EXPECT_TRUE(is_about(light_to(3, 3), 0.1724, kDoubt)) << "back wall";
  EXPECT_TRUE(is_about(light_to(4, 4), 0.1905, kDoubt)) << "green wall";
  EXPECT_TRUE(is_about(light_to(5, 5), 0.1665, kDoubt)) << "red wall";
  EXPECT_TRUE(is_about(light_to(6, 10), 0.0475, kDoubt)) << "short block";
  EXPECT_TRUE(is_about(light_to(11, 15), 0.1131, kDoubt)) << "tall block";
  EXPECT_TRUE(is_about(light_to(kEscaped, kEscaped), 0.1867, kDoubt)) << "open front";
}

TEST_P(KnownAnswer, FinOnTheEmitterPartsItsView) {
  const Shape parted = facing_squares(1) + patch({0, -0.5, 0}, {0, 1, 0}, {0, 0, 1});
  for (const Shape& shape : {parted, parted.tilted(1), parted.tilted(2).rounded()}) {
    const HitTable hits = hits_in(shape, 1 << 16);
    EXPECT_TRUE(is_about(hits.share(0, 1), facing_rectangles(0.5, 1)));
    EXPECT_TRUE(is_about({hits.counts.hit_back[0], hits.share(0, 2).hits}, 0.5));
  }
}

TEST_P(KnownAnswer, FinOnTheEmitterOnlyTakesRaysAway) {
  const HitTable open = hits_in(facing_squares(1));
  const HitTable finned =
      hits_in(facing_squares(1) + patch({0.2, -0.5, 0}, {0, 1, 0}, {0, 0, 0.3}));
  ASSERT_GT(finned.share(0, 2).hits, 0U);
  EXPECT_TRUE(std::ranges::equal(finned.row(0), open.row(0), [](int with, int without) {
    return with == 2 || with == without;
  }));
}

TEST_P(NoBuiltInLength, CubeKeepsItsFactorsAtAnyScale) {
  for (const double scale : {1e-6, 1e-3, 1.0, 1e3, 1e6}) {
    SCOPED_TRACE(scale);
    expect_cube_factors(unit_room().tilted(1).scaled(scale));
  }
}

TEST_P(NoBuiltInLength, CubeKeepsItsFactorsFarFromTheOrigin) {
  const Vec3d far{500000.123, 5000000.456, 0};
  expect_cube_factors(unit_room().moved(far));
  expect_cube_factors(unit_room().tilted(1).moved(far));
}

TEST_P(NoBuiltInLength, ScalingByAPowerOfTwoChangesNoRay) {
  const Shape shape = scattered(200, 1, 1) + shapiro();
  const HitTable usual = hits_in(shape, 256);
  EXPECT_TRUE(same_hits(hits_in(shape.scaled(0x1p-60), 256), usual));
  EXPECT_TRUE(same_hits(hits_in(shape.scaled(0x1p60), 256), usual));
}

TEST_P(NoBuiltInLength, UnitPlatesSeeEachOtherAcrossAGapOf1eMinus5) {
  constexpr double kGap = 1e-5;
  for (const Shape& plates : {facing_squares(kGap), facing_squares(kGap).tilted(1)}) {
    const HitTable hits = hits_in(plates);
    EXPECT_TRUE(is_about(hits.share(0, 1), facing_rectangles(1 / kGap, 1 / kGap)));
    EXPECT_TRUE(is_about(hits.share(1, 0), facing_rectangles(1 / kGap, 1 / kGap)));
    EXPECT_EQ(total(hits.counts.hit_back), 0U);
  }
}

TEST_P(NoBuiltInLength, HugeGroundLeavesASmallSceneSharp) {
  for (const double side : {1e3, 1e5}) {
    SCOPED_TRACE(side);
    const HitTable hits = hits_in(shapiro() + square(side, -1), 1 << 16);
    expect_shapiro_factors(hits);
    EXPECT_TRUE(is_about(hits.share(2, 4), 1 - 0.3368171743, 1e-4));
  }
}

TEST_P(NoBuiltInLength, WallOnAHugeGroundNeverHitsItFromBelow) {
  const HitTable hits = hits_in(patch({}, {1, 0, 0}, {0, 0, 1}) + square(1e4));
  EXPECT_EQ(hits.counts.hit_back[0], 0U);
}

TEST_P(NoBuiltInLength, StrayFarFaceLeavesASmallSceneSharp) {
  for (const double distance : {1e3, 1e6, 1e9}) {
    SCOPED_TRACE(distance);
    expect_shapiro_factors(hits_in(shapiro() + square(1).moved(splat(distance)), 1 << 16));
  }
}

TEST_P(NoBuiltInLength, StrayFarFaceLeavesTwoPlatesSharp) {
  const HitTable hits = hits_in(facing_squares(1) + square(1).moved(splat(1e6)), 1 << 16);
  EXPECT_TRUE(is_about(hits.share(0, 1), kFacingSquares));
}

}  // namespace
}  // namespace rayface::test
