#include "solve/ray_plan.hpp"

#include <algorithm>
#include <numeric>

#include "query/factors/budget.hpp"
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
                                     std::span<const Channels> radiosity, std::uint64_t usual) {
  const double area = std::accumulate(areas.begin(), areas.end(), 0.0);
  Channels power{};
  for (std::size_t row = 0; row < areas.size(); ++row)
    power = power + abs(radiosity[row]) * areas[row];
  const double mean = (power.x + power.y + power.z) / area;

  std::vector<std::uint64_t> rays(areas.size());
  for (std::size_t row = 0; row < areas.size(); ++row) {
    if (areas[row] == 0) continue;
    const Channels own = abs(radiosity[row]);
    const double brightness = mean > 0 ? (own.x + own.y + own.z) / mean : 0;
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
