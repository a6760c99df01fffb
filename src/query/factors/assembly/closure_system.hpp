// The least change that closes every row, when each entry's change is counted in its own standard
// errors, is variance * (x_row + x_column). These are the equations for the multipliers x.
#pragma once

#include "backend/total.hpp"
#include "backend/transfer.hpp"
#include "query/factors/sparse/row_chunks.hpp"

namespace rayface::factors {

/// What the solver reads of an entry, in half the bytes.
struct alignas(8) Coupling {
  /// For an entry that has no mirror image, one past the last row.
  std::uint32_t column;
  float error;

  [[nodiscard]] RF_INLINE double variance() const { return static_cast<double>(error) * error; }
};

/// A vector that is multiplied by it has one more value than there are rows, which is 0.
struct ClosureSystem {
  const RowChunks& chunks;
  const Coupling* couplings;
  /// The sum of the variances in each row: the system's diagonal.
  const double* variances;
  const double* areas;
};

/// Writes the change in each row's sum that multipliers `x` bring, over the row's variance.
template <Executor E>
void apply(E& executor, const ClosureSystem& system, const double* x, double* change) {
  // Two faces that see only each other make the system singular.
  constexpr double kRidge = 1e-9;
  const Coupling* const couplings = system.couplings;
  const double* const variances = system.variances;
  const auto pull = [=] RF_SHARED(std::uint32_t, std::uint32_t i) {
    const Coupling coupling = couplings[i];
    return coupling.variance() * x[coupling.column];
  };
  sum_rows(executor, "apply multipliers", system.chunks, pull,
           [=] RF_SHARED(std::uint32_t row, double sum) {
             change[row] = variances[row] > 0 ? (1 + kRidge) * x[row] + sum / variances[row] : 0;
           });
}

/// All the sums of one step. They are taken together, since a GPU must be waited for each time.
/// The first three are inner products under which `apply`, A, is symmetric: r·Ar, Ar·Ar and Ar·Ap,
/// for the residual r and the direction p.
struct StepSums {
  double r_ar = 0, ar_ar = 0, ar_ap = 0;
  /// Of the residuals, each as a share of its row's area.
  double squares = 0;

  RF_INLINE StepSums operator+(const StepSums& other) const {
    return {r_ar + other.r_ar, ar_ar + other.ar_ar, ar_ap + other.ar_ap, squares + other.squares};
  }
};

/// Adds to `x` the multipliers that make up `residual`, which is over the rows' variances, until
/// its misclosure is down to `goal` or after `most_steps`. Returns the steps taken. It uses
/// conjugate residuals (Stiefel 1955): plain scaling crawls in a flat room, and conjugate gradients
/// diverge where there is no exact answer.
template <Executor E>
int solve(E& executor, const ClosureSystem& system, double* residual, double* x, double goal,
          int most_steps) {
  const std::size_t rows = system.chunks.row_count();
  const auto vectors = zeros<double>(executor, 3 * rows);
  double* const direction = vectors.data();
  double* const direction_change = direction + rows;
  double* const residual_change = direction_change + rows;
  const double* const variances = system.variances;
  const double* const areas = system.areas;
  const auto terms = [=] RF_SHARED(std::size_t row) {
    const double change = variances[row] * residual_change[row];
    const double share = variances[row] > 0 ? residual[row] * variances[row] / areas[row] : 0;
    return StepSums{change * residual[row], change * residual_change[row],
                    change * direction_change[row], share * share};
  };
  double last_r_ar = 0;
  double ap_ap = 0;
  for (int step = 1; step <= most_steps; ++step) {
    apply(executor, system, residual, residual_change);
    const auto sums = total<StepSums>(executor, rows, terms);
    const double beta = step == 1 ? 0 : sums.r_ar / last_r_ar;
    ap_ap = sums.ar_ar + beta * (2 * sums.ar_ap + beta * ap_ap);
    if (sums.squares <= goal * goal || !(sums.r_ar > 0 && ap_ap > 0)) return step;
    const double alpha = sums.r_ar / ap_ap;
    executor.for_each("take step", rows, [=] RF_SHARED(std::uint32_t row) {
      direction[row] = residual[row] + beta * direction[row];
      direction_change[row] = residual_change[row] + beta * direction_change[row];
      x[row] += alpha * direction[row];
      residual[row] -= alpha * direction_change[row];
    });
    last_r_ar = sums.r_ar;
  }
  return most_steps;
}

}  // namespace rayface::factors
