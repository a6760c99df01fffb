// Where an estimator meets the assembly. An estimator yields an Estimate, and `assemble` closes its
// rows and makes view factors of them, with no knowledge of how the entries were found.
#pragma once

#include <algorithm>
#include <cmath>

#include "backend/transfer.hpp"
#include "kernels/tally/factor_tally.hpp"
#include "query/factors/sparse/matrix.hpp"
#include "rayface/view_factors.hpp"

namespace rayface::factors {

/// Which entries have a mirror image.
struct Symmetry {
  /// For each column, sinks included, whether it has both a row and a column of its own.
  const std::uint8_t* mutual;

  [[nodiscard]] RF_INLINE bool has_mirror(std::uint32_t row, std::uint32_t column) const {
    return row != column && mutual[row] != 0 && mutual[column] != 0;
  }
};

/// An Estimate as steps see it.
struct EstimateView {
  Rows rows;
  std::uint32_t size;
  const double* totals;
  const double* resolutions;
  Symmetry symmetry;
};

/// A row for each surface, in an executor's memory.
struct Estimate {
  /// Exchange areas A_i F_ij, or values in proportion to each row's factors if no entry has a
  /// mirror image. Values and errors are above 0, and equal to the last bit in an entry and its
  /// mirror image. The column of each Sink follows those of the surfaces.
  Matrix matrix;
  /// What each row would add up to without error: for exchange areas, its `scaled_areas`.
  Buffer<double> totals;
  /// The share of each row that may have gone unseen, such as that of one ray.
  Buffer<double> resolutions;
  /// As Symmetry has it.
  Buffer<std::uint8_t> mutual;
  /// As ViewFactors has them.
  std::vector<std::uint64_t> rays;
  /// For each row, the share of its area that all the above is about. The rest is buried, and goes
  /// to Sink::back. Empty if all are 1.
  Buffer<double> open_shares{};

  [[nodiscard]] EstimateView view() const {
    return {matrix.view(),
            static_cast<std::uint32_t>(matrix.row_count()),
            totals.data(),
            resolutions.data(),
            {mutual.data()}};
  }
};

/// Not a lambda, for the reason that FillStep gives.
struct ScaleStep {
  double* values;
  double scale;

  RF_INLINE void operator()(std::size_t i) const { values[i] *= scale; }
};

/// In a unit near the largest, so that exchange areas and their errors fit a float.
template <Executor E>
Buffer<double> scaled_areas(E& executor, std::span<const double> areas) {
  int exponent = 0;
  std::frexp(*std::max_element(areas.begin(), areas.end()), &exponent);
  Buffer<double> scaled = upload(executor, areas);
  executor.for_each("scale areas", areas.size(),
                    ScaleStep{scaled.data(), std::ldexp(1.0, -exponent)});
  return scaled;
}

/// How hard to try to close rows by scaling.
enum class Correction {
  none,
  /// Leaves far less than a row's noise unplaced, which is enough for a solver.
  quick,
  thorough,
};

/// The finished matrix in an executor's memory, where a solver can use it without a copy. The
/// arrays mean what those of ViewFactors do.
struct FactorRows {
  Buffer<std::uint32_t> starts, columns;
  Buffer<double> factors;
  Buffer<float> errors;
  /// For each Sink in turn, a value for each row.
  Buffer<double> sink_factors;
  Buffer<float> sink_errors;
};

/// Uses up the estimate's matrix. Any correction but `none` needs exchange areas.
template <class E>
[[nodiscard]] FactorRows assemble(E& executor, Estimate& estimate, Correction correction,
                                  ViewFactorReport& report);

/// Moves the rows into `result`, whose `areas` must be set.
template <class E>
void fetch(E& executor, FactorRows rows, ViewFactors& result);

}  // namespace rayface::factors
