#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include "kernels/emit/hemisphere.hpp"
#include "query/sample_table.hpp"
#include "support/backends.hpp"
#include "support/closed_forms.hpp"
#include "support/counting.hpp"
#include "support/files.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(HeavySampling);

/// The errors of the view factor between two plates, as each of them estimates it over many seeds.
class Errors {
 public:
  Errors(const char* plates, double factor, std::uint64_t rays, std::uint64_t seeds)
      : estimates_(2.0 * seeds), plain_(std::sqrt(factor * (1 - factor) / rays)) {
    const Scene scene = BackendTest::prepare(sample_scene(plates), {.threads = 1});
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      for (const std::uint64_t hits : count(scene, {.rays = rays, .seed = seed}).hit_front) {
        const double error = static_cast<double>(hits) / rays - factor;
        sum_ += error;
        squares_ += error * error;
      }
    }
  }

  [[nodiscard]] double share_of_plain_monte_carlo() const {
    return std::sqrt(squares_ / estimates_) / plain_;
  }

  [[nodiscard]] double bias_in_standard_errors() const {
    return std::abs(sum_) / std::sqrt(squares_);
  }

 private:
  double estimates_, plain_;
  double sum_ = 0, squares_ = 0;
};

TEST_P(HeavySampling, ErrorAt1024RaysIsAtMostHalfOfPlainMonteCarlosAndHasNoBias) {
  for (const Errors& errors : {Errors("facing_plates", kFacingSquares, 1024, 1000),
                               Errors("perpendicular_plates", kPerpendicularSquares, 1024, 1000)}) {
    EXPECT_LE(errors.share_of_plain_monte_carlo(), 0.5);
    EXPECT_LE(errors.bias_in_standard_errors(), 5);
  }
}

TEST_P(HeavySampling, OtherNumbersOfRaysHaveNoBiasEither) {
  for (const std::uint64_t rays : {1, 3, 625}) {
    const Errors errors("facing_plates", kFacingSquares, rays, 1000);
    EXPECT_LE(errors.bias_in_standard_errors(), 5) << rays;
  }
}

using Coordinate = std::uint32_t Sample::*;

constexpr std::array<Coordinate, 4> kCoordinates{&Sample::direction_u, &Sample::direction_v,
                                                 &Sample::origin_u, &Sample::origin_v};

TEST(Samples, OfOneEmitterFillEveryStratumOfEachCoordinate) {
  const std::vector<Sample> table = make_sample_table(1024, 7);
  const Samples samples{table.data(), 1024, 7};
  for (const Coordinate coordinate : kCoordinates) {
    std::set<std::uint32_t> strata;
    for (int ray = 0; ray < 1024; ++ray)
      strata.insert(samples.at(Emitter{3}, ray).*coordinate >> 22);
    EXPECT_EQ(strata.size(), 1024U);
  }
}

TEST(Samples, RepeatNeitherAcrossTilesNorAcrossEmitters) {
  constexpr std::uint64_t kRays = 2 * kSamplesPerTile + 625;
  const std::vector<Sample> table = make_sample_table(kRays, 0);
  const Samples samples{table.data(), kRays, 0};
  std::set<std::uint64_t> directions;
  for (const Emitter emitter : {Emitter{0}, Emitter{1}}) {
    for (std::uint64_t ray = 0; ray < kRays; ++ray) {
      const Sample sample = samples.at(emitter, ray);
      directions.insert(std::uint64_t{sample.direction_u} << 32 | sample.direction_v);
    }
  }
  EXPECT_EQ(directions.size(), 2 * kRays);
}

TEST(Hemisphere, CirclePointsMatchSineAndCosine) {
  for (int step = 0; step <= 1024; ++step) {
    const DiscPoint<float> point = circle_point(step / 1024.0F);
    const double angle = 2 * std::numbers::pi * (step / 1024.0 - 0.5);
    EXPECT_NEAR(point.x, std::cos(angle), 1e-6);
    EXPECT_NEAR(point.y, std::sin(angle), 1e-6);
  }
}

TEST(Hemisphere, ExtremeSamplesGiveUnitDirectionsThatLeaveTheFace) {
  for (const Vec3f& normal : {Vec3f{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {0.6F, -0.64F, -0.48F}}) {
    for (const std::uint32_t u : {0U, 1U << 30, ~0U}) {
      for (const std::uint32_t v : {0U, 1U << 30, ~0U}) {
        const Vec3f direction = around_normal(cosine_direction(to_unit(u), to_unit(v)), normal);
        EXPECT_NEAR(length(direction), 1, 2e-6);
        EXPECT_GT(dot(direction, normal), 0.99F * kMinCosine);
      }
    }
  }
}

}  // namespace
}  // namespace rayface::test
