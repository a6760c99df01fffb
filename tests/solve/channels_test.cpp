#include <gtest/gtest.h>

#include <algorithm>

#include "scene/tracer.hpp"
#include "solve/exchange.hpp"
#include "support/backends.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

struct Channel {
  double source, reflectance, surroundings = 0;
};

/// Every `period`th row emits.
Values<double> irradiance_of(const Scene& scene, const ExchangeOptions& options,
                             std::span<const Channel> channels, std::size_t period) {
  solve::Equations equations;
  for (const Channel& channel : channels) equations.surroundings.push_back(channel.surroundings);
  for (std::size_t row = 0; row < scene.mesh().face_count(); ++row) {
    for (const Channel& channel : channels) {
      equations.source.push_back(row % period == 0 ? channel.source : 0);
      equations.reflectance.push_back(channel.reflectance);
    }
  }
  return solve::exchange(scene, options, equations, [](const auto&, auto&) {}).irradiance;
}

const std::vector<Channel> kChannels{{1, 0.5, 2}, {1e30, 0},     {3, 0.1, 7}, {1e-30, 0.95},
                                     {0, 0.3, 1}, {5, 0.7, 0.5}, {2, 0.99}};

RAYFACE_BACKEND_SUITE(SolverChannels);

TEST_P(SolverChannels, AnyNumberMatchesTheClosedFormOfAUniformRoom) {
  const Scene scene = prepare(unit_room(3));
  for (std::size_t count = 1; count <= kChannels.size(); ++count) {
    const Values<double> irradiance =
        irradiance_of(scene, {.rays = 256}, std::span(kChannels).first(count), 1);
    ASSERT_EQ(irradiance.size(), count * scene.mesh().face_count());
    for (std::size_t i = 0; i < irradiance.size(); ++i) {
      const Channel& channel = kChannels[i % count];
      const double expected = channel.source / (1 - channel.reflectance);
      ASSERT_NEAR(irradiance[i], expected, 1e-5 * expected) << i << " of " << count << " channels";
    }
  }
}

TEST_P(SolverChannels, EachOfFiveHasTheBitsThatItHasAlone) {
  const Scene scene = prepare(unit_room(3) + cuboid({3, 0, 0}, {4, 1, 1}));
  const ViewFactors matrix = view_factors(scene, {.rays = 256});
  const ExchangeOptions options{.matrix = &matrix};
  const auto five = std::span(kChannels).first(5);
  const Values<double> together = irradiance_of(scene, options, five, 7);
  for (std::size_t channel = 0; channel < five.size(); ++channel) {
    const Values<double> alone = irradiance_of(scene, options, five.subspan(channel, 1), 7);
    EXPECT_GT(std::ranges::max(alone.view()), 0);
    for (std::size_t row = 0; row < alone.size(); ++row) {
      ASSERT_EQ(together[row * five.size() + channel], alone[row]) << row << ", " << channel;
    }
  }
}

}  // namespace
}  // namespace rayface::test
