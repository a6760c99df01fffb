// Turns the keys or the cells of a batch into compressed rows of hits.
#pragma once

#include "factors/sorts.hpp"
#include "kernels/tally/factor_tally.hpp"

namespace rayface::factors {

/// The hits on one column, added up over a row's replicates.
struct alignas(16) Moments {
  double sum = 0, squares = 0;

  RF_INLINE void add_replicate(std::uint64_t count) {
    const auto hits = static_cast<double>(count);
    sum += hits;
    squares += hits * hits;
  }

  /// Replicates may agree by luck, so no count is taken as known to better than one ray.
  [[nodiscard]] RF_INLINE Entry entry(std::uint32_t column) const {
    const double variance = (kReplicates * squares - sum * sum) * (1.0 / (kReplicates - 1));
    return {sum, column, sqrt(static_cast<float>(max(variance, 1.0)))};
  }
};

/// The end of the run of equal keys that starts at `first`. Most are short, so it gallops.
RF_INLINE std::uint32_t end_of_run(const std::uint32_t* keys, std::uint32_t first,
                                   std::uint32_t end) {
  const auto in_run = [=](std::uint32_t i) { return keys[i] == keys[first]; };
  std::uint32_t step = 1;
  while (first + step < end && in_run(first + step)) step *= 2;
  return partition_point(first + step / 2 + 1, min(first + step, end), in_run);
}

template <class Executor>
Matrix compress_keys(Executor& executor, const KeyRows& rows) {
  sort_rows(executor, rows);
  const std::uint32_t* const keys = rows.keys;
  const std::uint32_t* const key_starts = rows.starts;

  // For each key, how many entries begin before it.
  const auto numbers = executor.template allocate<std::uint32_t>(rows.size + 1);
  std::uint32_t* const number = numbers.data();
  executor.for_each("mark columns", rows.size, [=] RF_SHARED(std::uint32_t i) {
    number[i] = i > 0 && keys[i] / kReplicates != keys[i - 1] / kReplicates ? 1 : 0;
  });
  executor.for_each("mark rows", rows.rows,
                    [=] RF_SHARED(std::uint32_t row) { number[key_starts[row]] = 1; });
  const std::uint32_t size = sizes_to_starts(executor, number, rows.size);

  const auto first_keys = executor.template allocate<std::uint32_t>(size + 1);
  std::uint32_t* const first_key = first_keys.data();
  const std::uint32_t key_count = rows.size;
  executor.for_each("find entries", key_count + 1, [=] RF_SHARED(std::uint32_t i) {
    if (i == key_count || number[i] != number[i + 1]) first_key[number[i]] = i;
  });

  Matrix matrix{executor.template allocate<std::uint32_t>(rows.rows + 1),
                executor.template allocate<Entry>(size)};
  std::uint32_t* const starts = matrix.starts.data();
  Entry* const entries = matrix.entries.data();
  executor.for_each("start rows", rows.rows + 1,
                    [=] RF_SHARED(std::uint32_t row) { starts[row] = number[key_starts[row]]; });
  executor.for_each("count keys", size, [=] RF_SHARED(std::uint32_t entry) {
    const std::uint32_t end = first_key[entry + 1];
    Moments moments;
    for (std::uint32_t i = first_key[entry]; i < end;) {
      const std::uint32_t next = end_of_run(keys, i, end);
      moments.add_replicate(next - i);
      i = next;
    }
    entries[entry] = moments.entry(keys[end - 1] / kReplicates);
  });
  return matrix;
}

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
