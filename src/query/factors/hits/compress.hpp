// Turns the keys or cells of a block into compressed rows of hits.
#pragma once

#include <bit>

#include "kernels/tally/factor_tally.hpp"
#include "query/factors/sparse/sorts.hpp"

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

RF_INLINE std::uint32_t count_ones(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// Where entries begin among sorted keys: a bit for each key, in words of 16.
struct EntryMarks {
  static constexpr std::uint32_t kWord = 16;

  std::uint32_t* bits;
  /// For each word, the entries that begin before it.
  std::uint32_t* before;

  /// The entries that begin before a key.
  [[nodiscard]] RF_INLINE std::uint32_t before_key(std::uint32_t key) const {
    return before[key / kWord] + count_ones(bits[key / kWord] & ((1U << key % kWord) - 1));
  }
};

/// Returns the number of entries.
template <Executor E>
std::uint32_t mark_entries(E& executor, const KeyRows& rows, const EntryMarks& marks,
                           std::uint32_t words) {
  constexpr std::uint32_t kWord = EntryMarks::kWord;
  executor.for_each("mark columns", words, [=] RF_SHARED(std::uint32_t word) {
    const auto column = [&](std::uint32_t i) {
      return rows.keys[min(i, rows.size - 1)] / kReplicates;
    };
    std::uint32_t bits = 0;
    std::uint32_t last = column(max(word * kWord, 1U) - 1);
    for (std::uint32_t i = 0; i < kWord; ++i) {
      const std::uint32_t next = column(word * kWord + i);
      bits |= next != last ? 1U << i : 0;
      last = next;
    }
    marks.bits[word] = bits;
  });
  executor.for_each("mark rows", rows.rows, [=] RF_SHARED(std::uint32_t row) {
    const std::uint32_t key = rows.starts[row];
    AtomicRef<std::uint32_t>(marks.bits[key / kWord]).fetch_or(1U << key % kWord, kRelaxed);
  });
  executor.for_each("count marks", words, [=] RF_SHARED(std::uint32_t word) {
    marks.before[word] = count_ones(marks.bits[word]);
  });
  return sizes_to_starts(executor, marks.before, words);
}

template <Executor E>
Matrix compress_keys(E& executor, const KeyRows& rows) {
  sort_rows(executor, rows);
  const std::uint32_t words = rows.size / EntryMarks::kWord + 1;
  const auto mark_memory = executor.template allocate<std::uint32_t>(2 * words + 1);
  const EntryMarks marks{mark_memory.data(), mark_memory.data() + words};
  const std::uint32_t size = mark_entries(executor, rows, marks, words);

  const auto first_keys = executor.template allocate<std::uint32_t>(size);
  std::uint32_t* const first_key = first_keys.data();
  executor.for_each("find entries", words, [=] RF_SHARED(std::uint32_t word) {
    std::uint32_t entry = marks.before[word];
    for (std::uint32_t bits = marks.bits[word]; bits != 0; bits &= bits - 1) {
      first_key[entry++] = word * EntryMarks::kWord + lowest_bit(bits);
    }
  });

  Matrix matrix{executor.template allocate<std::uint32_t>(rows.rows + 1),
                executor.template allocate<Entry>(size)};
  std::uint32_t* const starts = matrix.starts.data();
  Entry* const entries = matrix.entries.data();
  executor.for_each("start rows", rows.rows + 1, [=] RF_SHARED(std::uint32_t row) {
    starts[row] = marks.before_key(rows.starts[row]);
  });
  executor.for_each("count keys", size, [=] RF_SHARED(std::uint32_t entry) {
    const std::uint32_t end = entry + 1 < size ? first_key[entry + 1] : rows.size;
    Moments moments;
    for (std::uint32_t i = first_key[entry]; i < end;) {
      const std::uint32_t next = end_of_run(rows.keys, i, end);
      moments.add_replicate(next - i);
      i = next;
    }
    entries[entry] = moments.entry(rows.keys[end - 1] / kReplicates);
  });
  return matrix;
}

/// Moves the hits of one replicate from the cells into their moments.
template <Executor E>
void fold_cells(E& executor, std::uint64_t* cells, const Buffer<Moments>& all_moments) {
  Moments* const moments = all_moments.data();
  executor.for_each("fold cells", all_moments.size(), [=] RF_SHARED(std::uint32_t i) {
    moments[i].add_replicate(cells[i]);
    cells[i] = 0;
  });
}

template <Executor E>
Matrix compress_cells(E& executor, const Buffer<Moments>& all_moments, std::uint32_t columns) {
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
