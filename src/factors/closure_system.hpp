// The least change that closes every row, when each entry's change is counted in its own standard
// errors, is variance * (x_row + x_column). These are the equations for the multipliers x.
#pragma once

#include "exec/total.hpp"
#include "factors/exposure.hpp"
#include "factors/strands.hpp"

namespace rayface::factors {

/// What the solver reads of an entry, in half the bytes. The error is 0 unless it is pooled.
struct alignas(8) Coupling {
  std::uint32_t column;
  float error;
};

struct ClosureSystem {
  const Strands& strands;
  Buffer<Coupling> couplings;
  /// The sum of the variances in each row: the system's diagonal.
  Buffer<double> variances;
  const double* areas;
};

template <class Executor>
ClosureSystem make_closure_system(Executor& executor, const Matrix& exchange,
                                  const Strands& strands, const Exposure& exposure) {
  ClosureSystem system{strands, executor.template allocate<Coupling>(exchange.entries.size()),
                       executor.template allocate<double>(exchange.row_count()), exposure.areas};
  const Entry* const entries = exchange.entries.data();
  Coupling* const couplings = system.couplings.data();
  double* const variances = system.variances.data();
  const auto couple = [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
    const Entry entry = entries[i];
    couplings[i] = exposure.is_pooled(row, entry.column) ? Coupling{entry.column, entry.error}
                                                         : Coupling{row, 0};
    return entry.variance();
  };
  sum_rows(executor, "couple rows", strands, couple,
           [=] RF_SHARED(std::uint32_t row, double sum) { variances[row] = sum; });
  return system;
}

/// Writes the change in each row's sum that multipliers `x` bring, over the row's variance.
template <class Executor>
void apply(Executor& executor, const ClosureSystem& system, const double* x, double* change) {
  // Two faces that see only each other make the system singular.
  constexpr double kRidge = 1e-9;
  const Coupling* const couplings = system.couplings.data();
  const double* const variances = system.variances.data();
  const auto pull = [=] RF_SHARED(std::uint32_t, std::uint32_t i) {
    const Coupling coupling = couplings[i];
    return static_cast<double>(coupling.error) * coupling.error * x[coupling.column];
  };
  sum_rows(executor, "apply multipliers", system.strands, pull,
           [=] RF_SHARED(std::uint32_t row, double sum) {
             change[row] = variances[row] > 0 ? (1 + kRidge) * x[row] + sum / variances[row] : 0;
           });
}

/// The inner product under which `apply` is symmetric.
template <class Executor>
double inner(Executor& executor, const ClosureSystem& system, const double* a, const double* b) {
  const double* const variances = system.variances.data();
  return total(executor, system.variances.size(),
               [=] RF_SHARED(std::size_t row) { return a[row] * variances[row] * b[row]; });
}

/// The root of the sum of the squares of what the rows lack, each as a share of its area. `lack`
/// is over the rows' variances.
template <class Executor>
double misclosure(Executor& executor, const ClosureSystem& system, const double* lack) {
  const double* const variances = system.variances.data();
  const double* const areas = system.areas;
  return sqrt(total(executor, system.variances.size(), [=] RF_SHARED(std::size_t row) {
    const double share = variances[row] > 0 ? lack[row] * variances[row] / areas[row] : 0;
    return share * share;
  }));
}

/// Adds to `x` the multipliers that make up `lack`, until the misclosure is down to `goal` or after
/// `most_steps`, and returns the steps taken. It uses conjugate residuals (Stiefel 1955): plain
/// scaling crawls in a flat room, and conjugate gradients diverge where there is no exact answer.
template <class Executor>
int solve(Executor& executor, const ClosureSystem& system, double* lack, double* x, double goal,
          int most_steps) {
  const std::size_t rows = system.variances.size();
  const auto vectors = zeros<double>(executor, 3 * rows);
  double* const direction = vectors.data();
  double* const direction_change = direction + rows;
  double* const lack_change = direction_change + rows;
  double last_energy = 0;
  for (int step = 1;; ++step) {
    apply(executor, system, lack, lack_change);
    const double energy = inner(executor, system, lack, lack_change);
    const double carry = step == 1 ? 0 : energy / last_energy;
    executor.for_each("turn direction", rows, [=] RF_SHARED(std::uint32_t row) {
      direction[row] = lack[row] + carry * direction[row];
      direction_change[row] = lack_change[row] + carry * direction_change[row];
    });
    const double norm = inner(executor, system, direction_change, direction_change);
    if (!(energy > 0 && norm > 0)) return step;
    const double length = energy / norm;
    executor.for_each("take step", rows, [=] RF_SHARED(std::uint32_t row) {
      x[row] += length * direction[row];
      lack[row] -= length * direction_change[row];
    });
    last_energy = energy;
    if (step >= most_steps || misclosure(executor, system, lack) <= goal) return step;
  }
}

}  // namespace rayface::factors
