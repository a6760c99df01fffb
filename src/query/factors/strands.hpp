// Steps over all entries of a matrix. One row may be a million times as long as the next, so rows
// are dealt out in strands. The strands depend on the rows' lengths alone, which fixes the order of
// every sum on every back end.
#pragma once

#include "query/factors/matrix.hpp"

namespace rayface::factors {

/// Every `stride`th entry of a row. Neighbouring threads then read neighbouring entries.
struct alignas(16) Strand {
  std::uint32_t row, first, length, stride;
};

struct Strands {
  /// For each row, with one more for the end.
  Buffer<std::uint32_t> starts;
  Buffer<Strand> all;
  /// Scratch memory, for each strand.
  Buffer<double> sums;

  [[nodiscard]] std::size_t row_count() const { return starts.size() - 1; }
};

/// About the root of the length: no thread then has a long way to go, along a strand or across all.
RF_INLINE std::uint32_t strands_in_row(std::uint32_t length) {
  constexpr std::uint32_t kGroup = 8;
  const auto root = static_cast<std::uint32_t>(sqrt(static_cast<double>(length)));
  return min((root / kGroup + 1) * kGroup, length);
}

template <class Executor>
Strands make_strands(Executor& executor, const Matrix& matrix) {
  const std::size_t rows = matrix.row_count();
  const std::uint32_t* const row_starts = matrix.starts.data();
  Strands strands;
  strands.starts = executor.template allocate<std::uint32_t>(rows + 1);
  std::uint32_t* const starts = strands.starts.data();
  executor.for_each("count strands", rows, [=] RF_SHARED(std::uint32_t row) {
    starts[row] = strands_in_row(row_starts[row + 1] - row_starts[row]);
  });
  const std::uint32_t count = sizes_to_starts(executor, starts, rows);
  strands.all = executor.template allocate<Strand>(count);
  strands.sums = executor.template allocate<double>(count);
  Strand* const all = strands.all.data();
  executor.for_each("lay strands", rows, [=] RF_SHARED(std::uint32_t row) {
    const std::uint32_t length = row_starts[row + 1] - row_starts[row];
    const std::uint32_t stride = starts[row + 1] - starts[row];
    for (std::uint32_t i = 0; i < stride; ++i) {
      all[starts[row] + i] = {row, row_starts[row] + i, (length - i - 1) / stride + 1, stride};
    }
  });
  return strands;
}

/// Calls `visit(row, index of the entry)`.
template <class Executor, class Visit>
void for_each_entry(Executor& executor, const char* name, const Strands& strands, Visit visit) {
  const Strand* const all = strands.all.data();
  executor.for_each(name, strands.all.size(), [=] RF_SHARED(std::uint32_t number) {
    const Strand strand = all[number];
    for (std::uint32_t i = 0; i < strand.length; ++i) {
      visit(strand.row, strand.first + i * strand.stride);
    }
  });
}

/// Adds up `term(row, index of the entry)` over each row, and calls `finish(row, sum)`.
template <class Executor, class Term, class Finish>
void sum_rows(Executor& executor, const char* name, const Strands& strands, Term term,
              Finish finish) {
  const Strand* const all = strands.all.data();
  double* const sums = strands.sums.data();
  executor.for_each(name, strands.all.size(), [=] RF_SHARED(std::uint32_t number) {
    const Strand strand = all[number];
    double sum = 0;
    for (std::uint32_t i = 0; i < strand.length; ++i) {
      sum += term(strand.row, strand.first + i * strand.stride);
    }
    sums[number] = sum;
  });
  const std::uint32_t* const starts = strands.starts.data();
  executor.for_each("join strands", strands.row_count(), [=] RF_SHARED(std::uint32_t row) {
    double sum = 0;
    for (std::uint32_t i = starts[row]; i < starts[row + 1]; ++i) sum += sums[i];
    finish(row, sum);
  });
}

}  // namespace rayface::factors
