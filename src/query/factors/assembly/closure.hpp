// Scales symmetric exchange areas so that each row adds up to its surface's area. Entries that are
// known well move least, so closing a row never spoils its best entry, and a zero stays zero.
#pragma once

#include "query/factors/assembly/closure_plan.hpp"
#include "query/factors/assembly/closure_system.hpp"

namespace rayface::factors {

/// The arrays of the work, as steps see them.
struct Scaling {
  Coupling* couplings;
  EstimateView estimate;
  /// For each row. `residual` is over the variance. It and `x` have one more value, which is 0.
  double *sums, *variances, *residual, *x;

  /// Moves an entry as the multipliers ask, and returns its value. Where no scaling closes the
  /// rows, they may ask for any amount, so it stays above 0 and within both areas.
  [[nodiscard]] RF_INLINE double move(std::uint32_t row, std::uint32_t i) const {
    constexpr double kLeastScale = 0x1p-8;
    Entry& entry = estimate.rows.entries[i];
    const bool mirrored = estimate.symmetry.has_mirror(row, entry.column);
    const std::uint32_t other = mirrored ? entry.column : estimate.size;
    const double wanted = entry.value + coupling(entry, other).variance() * (x[row] + x[other]);
    const double most = min(estimate.totals[row], estimate.totals[mirrored ? other : row]);
    entry.value = min(max(wanted, entry.value * kLeastScale), max(most, entry.value));
    couplings[i] = coupling(entry, other);
    return entry.value;
  }

  /// An entry that has shrunk below its error is that much harder to move again.
  [[nodiscard]] static RF_INLINE Coupling coupling(const Entry& entry, std::uint32_t other) {
    return {other, min(entry.error, static_cast<float>(entry.value))};
  }

  /// What a row lacks, as a share of its area.
  [[nodiscard]] RF_INLINE double gap(std::size_t row) const {
    return sums[row] > 0 ? 1 - sums[row] / estimate.totals[row] : 0;
  }
};

/// Spends the multipliers, and sets up the system of the entries as they then stand. Returns the
/// misclosure.
template <Executor E>
double scale_entries(E& executor, const RowChunks& chunks, const Scaling& scaling) {
  sum_rows(
      executor, "scale entries", chunks,
      [=] RF_SHARED(std::uint32_t row, std::uint32_t i) { return scaling.move(row, i); },
      [=] RF_SHARED(std::uint32_t row, double sum) { scaling.sums[row] = sum; });
  sum_rows(
      executor, "sum variances", chunks,
      [=] RF_SHARED(std::uint32_t, std::uint32_t i) { return scaling.couplings[i].variance(); },
      [=] RF_SHARED(std::uint32_t row, double sum) {
        scaling.variances[row] = sum;
        scaling.residual[row] =
            sum > 0 ? (scaling.estimate.totals[row] - scaling.sums[row]) / sum : 0;
        scaling.x[row] = 0;
      });
  return sqrt(total(executor, scaling.estimate.size, [=] RF_SHARED(std::size_t row) {
    return scaling.gap(row) * scaling.gap(row);
  }));
}

/// Reports how far the rows are from closing.
template <Executor E>
void report_residuals(E& executor, const Scaling& scaling, ViewFactorReport& report) {
  const auto bits = zeros<std::uint64_t>(executor, 1);
  const Maximum worst{bits.data()};
  const auto scores = zeros<float>(executor, scaling.estimate.size);
  float* const score = scores.data();
  executor.for_each("score rows", scores.size(), [=] RF_SHARED(std::uint32_t row) {
    if (scaling.variances[row] == 0) return;
    worst.offer(abs(scaling.gap(row)));
    const double whole = scaling.estimate.totals[row];
    const double area = abs(scaling.gap(row)) * whole;
    // What went unseen would have had a variance too.
    const double variance =
        scaling.variances[row] + area * whole * scaling.estimate.resolutions[row];
    score[row] = static_cast<float>(area / sqrt(variance));
  });
  report.closure_residual = worst.read(executor);
  report.inconsistent = beyond_noise(download(executor, scores));
}

/// Shrinks the entries of rows that still sum to more than their area, and their mirror images.
/// Then writes the share that each row lacks, or 0 if it is closed.
template <Executor E>
void trim(E& executor, const RowChunks& chunks, const Scaling& scaling, double* unplaced) {
  double* const scale = scaling.x;
  executor.for_each("find excess", scaling.estimate.size + 1, [=] RF_SHARED(std::uint32_t row) {
    const bool is_over = row < scaling.estimate.size && scaling.gap(row) < -kClosed;
    scale[row] = is_over ? scaling.estimate.totals[row] / scaling.sums[row] : 1;
  });
  const auto shrink = [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
    return scaling.estimate.rows.entries[i].value *=
           min(scale[row], scale[scaling.couplings[i].column]);
  };
  sum_rows(executor, "trim rows", chunks, shrink, [=] RF_SHARED(std::uint32_t row, double sum) {
    scaling.sums[row] = sum;
    unplaced[row] = scaling.gap(row) > kClosed ? scaling.gap(row) : 0;
  });
}

/// Scales the matrix in place. Too few rays can leave a pattern of entries that no scaling closes,
/// so it returns the share that each row still lacks, which is never negative.
template <Executor E>
Buffer<double> close_rows(E& executor, const Estimate& estimate, const RowChunks& chunks,
                          Correction correction, ViewFactorReport& report) {
  const auto rows = static_cast<std::uint32_t>(estimate.matrix.row_count());
  const auto couplings = executor.template allocate<Coupling>(estimate.matrix.entries.size());
  const auto vectors = zeros<double>(executor, std::size_t{4} * (rows + 1));
  const auto vector = [&](std::size_t number) { return vectors.data() + number * (rows + 1); };
  const Scaling scaling{couplings.data(), estimate.view(), vector(0),
                        vector(1),        vector(2),       vector(3)};
  const ClosureSystem system{chunks, scaling.couplings, scaling.variances, estimate.totals.data()};

  ClosurePlan plan(estimate.matrix.entries.size(), correction);
  double misclosure = scale_entries(executor, chunks, scaling);
  report_residuals(executor, scaling, report);
  while (const std::optional<Pass> pass = plan.next(misclosure)) {
    plan.spend(solve(executor, system, scaling.residual, scaling.x, pass->goal, pass->most_steps));
    misclosure = scale_entries(executor, chunks, scaling);
  }
  auto unplaced = zeros<double>(executor, rows);
  if (misclosure > kClosed) trim(executor, chunks, scaling, unplaced.data());
  return unplaced;
}

}  // namespace rayface::factors
