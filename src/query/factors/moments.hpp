#pragma once

#include "kernels/tally/factor_tally.hpp"
#include "query/factors/matrix.hpp"

namespace rayface::factors {

/// The hits on one column, added up over a row's replicates.
struct alignas(16) Moments {
  double sum = 0, squares = 0;

  RF_INLINE void add_replicate(std::uint64_t count) {
    const auto hits = static_cast<double>(count);
    sum += hits;
    squares += hits * hits;
  }

  /// Replicates may agree by luck, so no count is taken as known to better than one ray.
  [[nodiscard]] RF_INLINE Entry entry(std::uint32_t column) const {
    const double variance = (kReplicates * squares - sum * sum) * (1.0 / (kReplicates - 1));
    return {sum, column, sqrt(static_cast<float>(max(variance, 1.0)))};
  }
};

}  // namespace rayface::factors
