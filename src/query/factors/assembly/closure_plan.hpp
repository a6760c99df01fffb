// The host's decisions while rows are closed: how far each pass goes, and when to stop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "query/factors/estimate.hpp"

namespace rayface::factors {

/// A row whose sum is this near to 1 is closed.
inline constexpr double kClosed = 5e-10;

/// One solve of the linear system, after which the entries move.
struct Pass {
  /// For the misclosure: the root of the sum of the squares of the shares that the rows are off by.
  double goal;
  int most_steps;
};

class ClosurePlan {
 public:
  ClosurePlan(std::size_t entries, Correction correction);

  /// The next pass, given the misclosure that is left, or none.
  [[nodiscard]] std::optional<Pass> next(double misclosure);
  void spend(int steps) { steps_left_ -= steps; }

 private:
  int steps_left_;
  int passes_ = 0;
  double last_misclosure_ = 0, last_goal_ = 0;
};

/// The rows whose gaps, given in standard errors, are too large to be noise. The worst is first.
[[nodiscard]] std::vector<std::uint32_t> beyond_noise(std::span<const float> scores);

}  // namespace rayface::factors
