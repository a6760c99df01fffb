// Scales symmetric exchange areas so that each row adds up to its surface's area. Entries that are
// known well move least, so closing a row never spoils its best entry, and a zero stays zero.
#pragma once

#include "factors/closure_system.hpp"

namespace rayface::factors {

/// A row whose sum is this near to 1 is closed.
inline constexpr double kClosed = 1e-10;

/// An entry after the change that multipliers `x` ask for. It stays above 0.
RF_INLINE double scaled(const Entry& entry, std::uint32_t row, const Exposure& exposure,
                        const double* x) {
  constexpr double kLeastScale = 0x1p-10;
  const double pull = exposure.is_pooled(row, entry.column) ? x[row] + x[entry.column] : x[row];
  return max(entry.value + entry.variance() * pull, entry.value * kLeastScale);
}

/// Writes what each row lacks under multipliers `x`, over its variance.
template <class Executor>
void find_lack(Executor& executor, const Entry* entries, const ClosureSystem& system,
               const Exposure& exposure, const double* x, double* lack) {
  const double* const variances = system.variances.data();
  sum_rows(
      executor, "sum rows", system.strands,
      [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
        return scaled(entries[i], row, exposure, x);
      },
      [=] RF_SHARED(std::uint32_t row, double sum) {
        lack[row] = variances[row] > 0 ? (exposure.areas[row] - sum) / variances[row] : 0;
      });
}

/// Reports how far the rows were from closing, given their `lack` before any scaling.
template <class Executor>
void report_residuals(Executor& executor, const ClosureSystem& system, const Exposure& exposure,
                      const double* lack, ViewFactorReport& report) {
  const auto bits = zeros<std::uint64_t>(executor, 1);
  const Maximum residual{bits.data()};
  const auto scores = zeros<float>(executor, system.variances.size());
  float* const score = scores.data();
  const double* const variances = system.variances.data();
  executor.for_each("score rows", scores.size(), [=] RF_SHARED(std::uint32_t row) {
    if (variances[row] == 0) return;
    const double gap = abs(lack[row]) * variances[row];
    residual.offer(gap / exposure.areas[row]);
    // Hits that failed to come would have had a variance too.
    score[row] = static_cast<float>(gap / sqrt(variances[row] + gap / exposure.densities[row]));
  });
  report.closure_residual = residual.read(executor);

  constexpr float kBeyondNoise = 10;
  const std::vector<float> on_host = download(executor, scores);
  for (std::uint32_t row = 0; row < on_host.size(); ++row) {
    if (on_host[row] > kBeyondNoise) report.inconsistent.push_back(row);
  }
  std::ranges::stable_sort(report.inconsistent, std::greater(),
                           [&](std::uint32_t row) { return on_host[row]; });
}

/// Compiled apart, since nvcc does not take spdlog.
void log_misclosure(double gap, int steps_left);

/// How hard to try to close rows by scaling.
enum class Correction {
  none,
  /// Leaves far less than a row's noise unplaced, which is enough for a solver.
  quick,
  thorough,
};

/// Small matrices are solved to the end. Large ones leave a little to `trim`.
inline int step_allowance(std::size_t entries, Correction correction) {
  const bool quick = correction == Correction::quick;
  const std::size_t work = std::size_t{1} << (quick ? 26 : 31);
  return static_cast<int>(std::clamp<std::size_t>(work / (entries + 1), quick ? 8 : 64, 4096));
}

template <class Executor>
Buffer<double> find_multipliers(Executor& executor, const Matrix& exchange, const Strands& strands,
                                const Exposure& exposure, Correction correction,
                                ViewFactorReport& report) {
  const ClosureSystem system = make_closure_system(executor, exchange, strands, exposure);
  auto x = zeros<double>(executor, exchange.row_count());
  const auto lack = executor.template allocate<double>(exchange.row_count());
  // One pass is enough unless an entry meets its lower bound. Then each pass gains only so much,
  // and solving it exactly would be wasted.
  constexpr int kMostPasses = 64;
  int steps_left = step_allowance(exchange.entries.size(), correction);
  for (int pass = 0; pass < kMostPasses && steps_left > 0; ++pass) {
    find_lack(executor, exchange.entries.data(), system, exposure, x.data(), lack.data());
    if (pass == 0) report_residuals(executor, system, exposure, lack.data(), report);
    const double gap = misclosure(executor, system, lack.data());
    log_misclosure(gap, steps_left);
    if (gap <= kClosed / 10) break;
    const double goal = pass == 0 ? kClosed / 100 : gap / 16;
    steps_left -= solve(executor, system, lack.data(), x.data(), goal, steps_left / 2 + 8);
  }
  return x;
}

/// Shrinks the entries of rows that still sum to more than their area, and their mirror images.
/// Then writes the share that each row lacks, or 0 if it is closed.
template <class Executor>
void trim(Executor& executor, Entry* entries, const Strands& strands, const Exposure& exposure,
          const double* scale, double* unplaced) {
  const auto shrink = [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
    Entry& entry = entries[i];
    const bool pooled = exposure.is_pooled(row, entry.column);
    return entry.value *= min(scale[row], scale[pooled ? entry.column : row]);
  };
  sum_rows(executor, "trim rows", strands, shrink, [=] RF_SHARED(std::uint32_t row, double sum) {
    const double lack = sum > 0 ? 1 - sum / exposure.areas[row] : 0;
    unplaced[row] = lack > kClosed ? lack : 0;
  });
}

/// Scales the matrix in place. Too few rays can leave a pattern of entries that no scaling closes,
/// so it returns the share that each row still lacks, which is never negative.
template <class Executor>
Buffer<double> balance(Executor& executor, const Matrix& exchange, const Strands& strands,
                       const Exposure& exposure, Correction correction, ViewFactorReport& report) {
  const Buffer<double> multipliers =
      find_multipliers(executor, exchange, strands, exposure, correction, report);
  const auto scales = executor.template allocate<double>(exchange.row_count());
  Entry* const entries = exchange.entries.data();
  const double* const x = multipliers.data();
  double* const scale = scales.data();
  sum_rows(
      executor, "scale entries", strands,
      [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
        return entries[i].value = scaled(entries[i], row, exposure, x);
      },
      [=] RF_SHARED(std::uint32_t row, double sum) {
        scale[row] = sum > exposure.areas[row] * (1 + kClosed) ? exposure.areas[row] / sum : 1;
      });
  auto unplaced = executor.template allocate<double>(exchange.row_count());
  trim(executor, entries, strands, exposure, scale, unplaced.data());
  return unplaced;
}

}  // namespace rayface::factors
