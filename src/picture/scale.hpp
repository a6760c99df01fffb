#pragma once

#include <vector>

namespace rayface::picture {

/// The stretch of values that a colour bar spans.
struct Scale {
  double low = 0, high = 1;
  bool logarithmic = false;

  /// Spans a sample of finite values, less its outliers. It is logarithmic if most of the sample
  /// would otherwise share one colour, and symmetric if both signs matter.
  [[nodiscard]] static Scale fitted_to(std::vector<double> sample);

  /// 0 at `low` and 1 at `high`.
  [[nodiscard]] double level(double value) const;
  /// A few round values from `low` to `high`.
  [[nodiscard]] std::vector<double> ticks() const;
  [[nodiscard]] bool is_symmetric() const { return low == -high; }
};

}  // namespace rayface::picture
