// Moves rows of hits between an executor and the plain arrays of a FactorPart.
#pragma once

#include "backend/transfer.hpp"
#include "query/factors/sparse/merge.hpp"
#include "rayface/view_factors.hpp"

namespace rayface::factors {

template <Executor E, class T>
void append_download(E& executor, const Buffer<T>& buffer, std::vector<T>& on_host) {
  on_host.resize(on_host.size() + buffer.size());
  executor.copy(buffer.data(), buffer.size(), on_host.data() + on_host.size() - buffer.size());
}

/// Adds the rows of `matrix`, whose numbers are `rows`, to a part.
template <Executor E>
void append_rows(E& executor, std::span<const std::uint32_t> rows, const Matrix& matrix,
                 FactorPart& part) {
  const std::vector<std::uint32_t> starts = download(executor, matrix.starts);
  part.rows.insert(part.rows.end(), rows.begin(), rows.end());
  for (std::size_t i = 1; i < starts.size(); ++i) {
    part.row_starts.push_back(part.columns.size() + starts[i]);
  }
  const auto columns = executor.template allocate<std::uint32_t>(starts.back());
  const auto hits = executor.template allocate<double>(starts.back());
  const auto errors = executor.template allocate<float>(starts.back());
  const Entry* const entry = matrix.entries.data();
  std::uint32_t* const column = columns.data();
  double* const hit = hits.data();
  float* const error = errors.data();
  executor.for_each("split entries", columns.size(), [=] RF_SHARED(std::uint32_t i) {
    column[i] = entry[i].column;
    hit[i] = entry[i].value;
    error[i] = entry[i].error;
  });
  append_download(executor, columns, part.columns);
  append_download(executor, hits, part.hits);
  append_download(executor, errors, part.errors);
}

template <Executor E>
Piece upload_rows(E& executor, const FactorPart& part) {
  require_indexable(part.columns.size(), part.rows.size());
  const std::vector<std::uint32_t> starts(part.row_starts.begin(), part.row_starts.end());
  Piece piece{upload(executor, part.rows),
              {upload(executor, starts), executor.template allocate<Entry>(starts.back())}};
  const auto columns = executor.share(std::span(part.columns));
  const auto hits = executor.share(std::span(part.hits));
  const auto errors = executor.share(std::span(part.errors));
  Entry* const entry = piece.matrix.entries.data();
  const std::uint32_t* const column = columns.data();
  const double* const hit = hits.data();
  const float* const error = errors.data();
  executor.for_each("join entries", columns.size(), [=] RF_SHARED(std::uint32_t i) {
    entry[i] = {hit[i], column[i], error[i]};
  });
  return piece;
}

/// Adds counters on the host to those in an executor's memory.
template <Executor E>
void add_counters(E& executor, std::span<const std::uint64_t> more, std::uint64_t* sums) {
  const auto shared = executor.share(more);
  const std::uint64_t* const term = shared.data();
  executor.for_each("add counters", more.size(),
                    [=] RF_SHARED(std::size_t i) { sums[i] += term[i]; });
}

}  // namespace rayface::factors
