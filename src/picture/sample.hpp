#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace rayface::picture {

/// The value below which lies `share` of a sorted sample that is not empty.
[[nodiscard]] inline double quantile(std::span<const double> sorted, double share) {
  return sorted[std::lround(share * static_cast<double>(sorted.size() - 1))];
}

/// About `count` indices, each as often as its weight earns. None if all weights are 0.
[[nodiscard]] inline std::vector<std::uint32_t> draw_by_weight(std::span<const double> weights,
                                                               std::size_t count) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::uint32_t> drawn;
  double earned = 0.5;
  for (std::uint32_t i = 0; i < weights.size() && total > 0; ++i) {
    earned += weights[i] / total * static_cast<double>(count);
    while (static_cast<double>(drawn.size() + 1) <= earned) drawn.push_back(i);
  }
  return drawn;
}

}  // namespace rayface::picture
