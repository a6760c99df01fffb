// Turns the cells of a batch into compressed rows of hits.
#pragma once

#include "query/factors/moments.hpp"

namespace rayface::factors {

/// Moves the hits of one replicate from the cells into their moments.
template <class Executor>
void fold_cells(Executor& executor, std::uint64_t* cells, const Buffer<Moments>& all_moments) {
  Moments* const moments = all_moments.data();
  executor.for_each("fold cells", all_moments.size(), [=] RF_SHARED(std::uint32_t i) {
    moments[i].add_replicate(cells[i]);
    cells[i] = 0;
  });
}

template <class Executor>
Matrix compress_cells(Executor& executor, const Buffer<Moments>& all_moments,
                      std::uint32_t columns) {
  const Moments* const moments = all_moments.data();
  const std::size_t cells = all_moments.size();
  const auto numbers = executor.template allocate<std::uint32_t>(cells + 1);
  std::uint32_t* const number = numbers.data();
  executor.for_each("mark cells", cells,
                    [=] RF_SHARED(std::uint32_t i) { number[i] = moments[i].sum > 0 ? 1 : 0; });
  const std::uint32_t size = sizes_to_starts(executor, number, cells);

  Matrix matrix{executor.template allocate<std::uint32_t>(cells / columns + 1),
                executor.template allocate<Entry>(size)};
  std::uint32_t* const starts = matrix.starts.data();
  Entry* const entries = matrix.entries.data();
  executor.for_each("pack cells", cells + 1, [=] RF_SHARED(std::uint32_t i) {
    if (i % columns == 0) starts[i / columns] = number[i];
    if (i < cells && moments[i].sum > 0) entries[number[i]] = moments[i].entry(i % columns);
  });
  return matrix;
}

}  // namespace rayface::factors
