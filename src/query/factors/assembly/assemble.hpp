// The last step: from an estimate to the arrays of ViewFactors.
#pragma once

#include "query/factors/assembly/closure.hpp"
#include "query/factors/estimate.hpp"

namespace rayface::factors {

/// What turns a matrix's values into shares.
struct Shares : EstimateView {
  /// For each row, the share that it lacks.
  const double* unplaced;
  /// As Estimate has them, or null.
  const double* open_shares;

  [[nodiscard]] RF_INLINE double open_share(std::uint32_t row) const {
    return open_shares != nullptr ? open_shares[row] : 1;
  }

  [[nodiscard]] RF_INLINE std::uint32_t first_sink(std::uint32_t row) const {
    return rows.place_of(row, size);
  }

  /// The column that takes what a row lacks: a sink that the row has, or else the diagonal. Both
  /// keep reciprocity, and a closed scene stays closed.
  [[nodiscard]] RF_INLINE std::uint32_t outlet(std::uint32_t row) const {
    const std::uint32_t place = first_sink(row);
    return place < rows.starts[row + 1] ? rows.entries[place].column : row;
  }

  [[nodiscard]] RF_INLINE bool gains_diagonal(std::uint32_t row) const {
    return unplaced[row] > 0 && outlet(row) == row && rows.find(row, row).value == 0;
  }

  [[nodiscard]] RF_INLINE Entry share(std::uint32_t row, const Entry& entry) const {
    const double whole = totals[row];
    const bool may_take = unplaced[row] > 0 && (entry.column == row || entry.column >= size);
    const double extra = may_take && outlet(row) == entry.column ? unplaced[row] : 0;
    return {min(entry.value / whole + extra, 1.0) * open_share(row), entry.column,
            static_cast<float>(entry.error / whole * open_share(row))};
  }
};

template <Executor E>
FactorRows make_factor_rows(E& executor, const Shares& shares, const RowChunks& chunks,
                            ViewFactorReport& report) {
  const std::size_t rows = shares.size;
  FactorRows result;
  result.starts = executor.template allocate<std::uint32_t>(rows + 1);
  std::uint32_t* const starts = result.starts.data();
  const auto gain_flags = executor.template allocate<bool>(rows);
  bool* const gains = gain_flags.data();
  executor.for_each("size rows", rows, [=] RF_SHARED(std::uint32_t row) {
    gains[row] = shares.gains_diagonal(row);
    starts[row] = shares.first_sink(row) - shares.rows.starts[row] + (gains[row] ? 1 : 0);
  });
  const std::uint32_t size = sizes_to_starts(executor, starts, rows);

  result.columns = executor.template allocate<std::uint32_t>(size);
  result.factors = executor.template allocate<double>(size);
  result.errors = executor.template allocate<float>(size);
  result.sink_factors = zeros<double>(executor, kSinks * rows);
  result.sink_errors = zeros<float>(executor, kSinks * rows);
  std::uint32_t* const columns = result.columns.data();
  double* const factors = result.factors.data();
  float* const errors = result.errors.data();
  double* const sink_factors = result.sink_factors.data();
  float* const sink_errors = result.sink_errors.data();
  const auto bits = zeros<std::uint64_t>(executor, 2);
  const Maximum largest_error{bits.data()};
  const Maximum largest_unplaced{bits.data() + 1};

  const auto put = [=] RF_SHARED(std::uint32_t row, std::uint32_t from, const Entry& share) {
    const std::uint32_t shift = gains[row] && share.column > row ? 1 : 0;
    const std::uint32_t to = starts[row] + (from - shares.rows.starts[row]) + shift;
    columns[to] = share.column;
    factors[to] = share.value;
    errors[to] = share.error;
  };
  for_each_entry(executor, "write factors", chunks,
                 [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                   const Entry share = shares.share(row, shares.rows.entries[i]);
                   if (share.column != sink_column(rows, Sink::unwanted)) {
                     largest_error.offer(share.error);
                   }
                   if (share.column < rows) return put(row, i, share);
                   sink_factors[(share.column - rows) * rows + row] = share.value;
                   sink_errors[(share.column - rows) * rows + row] = share.error;
                 });
  executor.for_each("complete rows", rows, [=] RF_SHARED(std::uint32_t row) {
    const double open = shares.open_share(row);
    double& back = sink_factors[static_cast<std::size_t>(Sink::back) * rows + row];
    back = min(back + (1 - open), 1.0);
    largest_unplaced.offer(shares.unplaced[row] * open);
    if (!gains[row]) return;
    put(row, shares.rows.place_of(row, row),
        Entry{shares.unplaced[row] * open, row,
              static_cast<float>(shares.resolutions[row] * open)});
  });
  report.largest_error = largest_error.read(executor);
  report.unplaced = largest_unplaced.read(executor);
  return result;
}

template <class E>
FactorRows assemble(E& executor, Estimate& estimate, Correction correction,
                    ViewFactorReport& report) {
  const RowChunks chunks = make_chunks(executor, estimate.matrix);
  const Buffer<double> unplaced = correction == Correction::none
                                      ? zeros<double>(executor, chunks.row_count())
                                      : close_rows(executor, estimate, chunks, correction, report);
  const Buffer<double>& open = estimate.open_shares;
  const Shares shares{estimate.view(), unplaced.data(), open.size() > 0 ? open.data() : nullptr};
  FactorRows rows = make_factor_rows(executor, shares, chunks, report);
  estimate.matrix = {};
  return rows;
}

template <class E>
void fetch(E& executor, FactorRows rows, ViewFactors& result) {
  const std::vector<std::uint32_t> starts = download(executor, rows.starts);
  result.row_starts.assign(starts.begin(), starts.end());
  result.columns = to_host(executor, std::move(rows.columns));
  result.factors = to_host(executor, std::move(rows.factors));
  result.errors = to_host(executor, std::move(rows.errors));
  const auto fetch_sink = [&](Sink sink) {
    const std::size_t first = static_cast<std::size_t>(sink) * result.size();
    return FactorColumn{download(executor, rows.sink_factors.data() + first, result.size()),
                        download(executor, rows.sink_errors.data() + first, result.size())};
  };
  result.escaped = fetch_sink(Sink::escaped);
  result.back = fetch_sink(Sink::back);
}

}  // namespace rayface::factors
