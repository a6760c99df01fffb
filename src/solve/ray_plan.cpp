#include "solve/ray_plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "query/factors/hits/budget.hpp"
#include "rayface/exchange.hpp"

namespace rayface {

std::uint64_t usual_exchange_rays(std::uint64_t rows) {
  constexpr std::uint64_t kFewestInAll = std::uint64_t{1} << 21;
  constexpr std::uint64_t kMostInAll = std::uint64_t{1} << 27;
  rows = std::max<std::uint64_t>(rows, 1);
  return factors::round_up(
      std::max(std::clamp<std::uint64_t>(kMostInAll / rows, 256, 1024), kFewestInAll / rows));
}

namespace solve {
namespace {

/// The density of rays on a face that is `brightness` times as bright as the mean, over the usual.
/// A lamp gets more than its share: other rays seldom find it, and its own add few entries.
double density_for(double brightness) {
  constexpr double kLeast = 0.5;
  constexpr double kLampBonus = 8;
  return std::max(kLeast, brightness * std::clamp(brightness / kLampBonus, kLeast, kLampBonus));
}

}  // namespace

std::vector<std::uint64_t> plan_rays(std::span<const double> areas,
                                     std::span<const double> radiosity, std::uint64_t usual) {
  const double area = std::accumulate(areas.begin(), areas.end(), 0.0);
  const std::size_t channels = radiosity.size() / areas.size();
  std::vector<double> power(channels);
  for (std::size_t row = 0; row < areas.size(); ++row) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      power[channel] += std::abs(radiosity[row * channels + channel]) * areas[row];
    }
  }
  const double mean = std::accumulate(power.begin(), power.end(), 0.0) / area;

  std::vector<std::uint64_t> rays(areas.size());
  for (std::size_t row = 0; row < areas.size(); ++row) {
    if (areas[row] == 0) continue;
    double own = 0;
    for (const double value : radiosity.subspan(row * channels, channels)) own += std::abs(value);
    const double brightness = mean > 0 ? own / mean : 0;
    const double size = areas[row] / area * static_cast<double>(areas.size());
    // Rounding up adds about a fifth.
    const double wanted = static_cast<double>(usual) * size * density_for(brightness) / 1.2;
    rays[row] = wanted > static_cast<double>(usual)
                    ? factors::round_up(static_cast<std::uint64_t>(wanted))
                    : usual;
  }
  return rays;
}

}  // namespace solve
}  // namespace rayface
