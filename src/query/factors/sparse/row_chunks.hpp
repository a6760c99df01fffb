// Steps over all entries of a matrix. One row may be a million times as long as the next, so rows
// are split into chunks. The chunks depend on the rows' lengths alone, which fixes the order of
// every sum on every back end.
#pragma once

#include "query/factors/sparse/matrix.hpp"

namespace rayface::factors {

/// Every `stride`th entry of a row. Neighbouring threads then read neighbouring entries.
struct alignas(16) RowChunk {
  std::uint32_t row, first, length, stride;
};

struct RowChunks {
  /// For each row, with one more for the end.
  Buffer<std::uint32_t> starts;
  Buffer<RowChunk> all;
  /// Scratch memory, for each chunk.
  Buffer<double> sums;

  [[nodiscard]] std::size_t row_count() const { return starts.size() - 1; }
};

/// About the root of the length: no thread then has a long way to go, along a chunk or across all.
RF_INLINE std::uint32_t chunks_in_row(std::uint32_t length) {
  constexpr std::uint32_t kGroup = 8;
  const auto root = static_cast<std::uint32_t>(sqrt(static_cast<double>(length)));
  return min((root / kGroup + 1) * kGroup, length);
}

template <Executor E>
RowChunks make_chunks(E& executor, const Matrix& matrix) {
  const std::size_t rows = matrix.row_count();
  const std::uint32_t* const row_starts = matrix.starts.data();
  RowChunks chunks;
  chunks.starts = executor.template allocate<std::uint32_t>(rows + 1);
  std::uint32_t* const starts = chunks.starts.data();
  executor.for_each("count chunks", rows, [=] RF_SHARED(std::uint32_t row) {
    starts[row] = chunks_in_row(row_starts[row + 1] - row_starts[row]);
  });
  const std::uint32_t count = sizes_to_starts(executor, starts, rows);
  chunks.all = executor.template allocate<RowChunk>(count);
  chunks.sums = executor.template allocate<double>(count);
  RowChunk* const all = chunks.all.data();
  executor.for_each("lay chunks", rows, [=] RF_SHARED(std::uint32_t row) {
    const std::uint32_t length = row_starts[row + 1] - row_starts[row];
    const std::uint32_t stride = starts[row + 1] - starts[row];
    for (std::uint32_t i = 0; i < stride; ++i) {
      all[starts[row] + i] = {row, row_starts[row] + i, (length - i - 1) / stride + 1, stride};
    }
  });
  return chunks;
}

/// Calls `visit(row, index of the entry)`.
template <Executor E, class Visit>
void for_each_entry(E& executor, const char* name, const RowChunks& chunks, Visit visit) {
  const RowChunk* const all = chunks.all.data();
  executor.for_each(name, chunks.all.size(), [=] RF_SHARED(std::uint32_t number) {
    const RowChunk chunk = all[number];
    for (std::uint32_t i = 0; i < chunk.length; ++i) {
      visit(chunk.row, chunk.first + i * chunk.stride);
    }
  });
}

/// Adds up `term(row, index of the entry)` over each row, and calls `finish(row, sum)`.
template <Executor E, class Term, class Finish>
void sum_rows(E& executor, const char* name, const RowChunks& chunks, Term term, Finish finish) {
  const RowChunk* const all = chunks.all.data();
  double* const sums = chunks.sums.data();
  executor.for_each(name, chunks.all.size(), [=] RF_SHARED(std::uint32_t number) {
    const RowChunk chunk = all[number];
    double sum = 0;
    for (std::uint32_t i = 0; i < chunk.length; ++i) {
      sum += term(chunk.row, chunk.first + i * chunk.stride);
    }
    sums[number] = sum;
  });
  const std::uint32_t* const starts = chunks.starts.data();
  executor.for_each("join chunks", chunks.row_count(), [=] RF_SHARED(std::uint32_t row) {
    double sum = 0;
    for (std::uint32_t i = starts[row]; i < starts[row + 1]; ++i) sum += sums[i];
    finish(row, sum);
  });
}

/// The largest of many values from 0 up, which are ordered like their bits.
struct Maximum {
  std::uint64_t* bits;

  RF_INLINE void offer(double value) const {
    // Nearly all lose, and looking first spares them the atomic operation.
    const auto offered = bit_cast<std::uint64_t>(value);
#ifdef __CUDA_ARCH__
    const std::uint64_t seen = *bits;  // It may be stale, and then lower.
#else
    const std::uint64_t seen = AtomicRef<std::uint64_t>(*bits).load(kRelaxed);
#endif
    if (offered > seen) atomic_max(*bits, offered);
  }

  template <Executor E>
  [[nodiscard]] double read(E& executor) const {
    return bit_cast<double>(read_back(executor, bits));
  }
};

}  // namespace rayface::factors
