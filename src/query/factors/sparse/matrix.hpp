// The sparse matrix that view factors are worked on in, in an executor's memory.
#pragma once

#include <cstdint>

#include "backend/executor.hpp"
#include "kernels/math/lanes.hpp"

namespace rayface::factors {

/// An estimate and its standard error: a number of hits or an exchange area.
struct alignas(16) Entry {
  double value;
  std::uint32_t column;
  float error;

  [[nodiscard]] RF_INLINE double variance() const { return static_cast<double>(error) * error; }
};

/// The sum of two independent estimates of one column.
RF_INLINE Entry operator+(const Entry& a, const Entry& b) {
  return {a.value + b.value, a.column, static_cast<float>(sqrt(a.variance() + b.variance()))};
}

/// The first index from `first` to `end` for which `is_before` fails.
template <class IsBefore>
RF_INLINE std::uint32_t partition_point(std::uint32_t first, std::uint32_t end,
                                        IsBefore is_before) {
  if (first == end) return first;
  // In this form the compiler needs no branch that the data decide.
  for (std::uint32_t size = end - first; size > 1; size -= size / 2) {
    first += is_before(first + size / 2 - 1) ? size / 2 : 0;
  }
  return first + (is_before(first) ? 1 : 0);
}

/// Compressed rows with ascending columns, as steps see them.
struct Rows {
  const std::uint32_t* starts;
  Entry* entries;

  /// Where an entry is, or would be put.
  [[nodiscard]] RF_INLINE std::uint32_t place_of(std::uint32_t row, std::uint32_t column) const {
    return partition_point(starts[row], starts[row + 1],
                           [&](std::uint32_t i) { return entries[i].column < column; });
  }

  /// The entry at the `place_of` a column, which is zero if the row has none.
  [[nodiscard]] RF_INLINE Entry at(std::uint32_t row, std::uint32_t column,
                                   std::uint32_t place) const {
    const bool stored = place < starts[row + 1] && entries[place].column == column;
    return stored ? entries[place] : Entry{0, column, 0};
  }

  [[nodiscard]] RF_INLINE Entry find(std::uint32_t row, std::uint32_t column) const {
    return at(row, column, place_of(row, column));
  }
};

struct Matrix {
  /// With one more, for the end. Entries past that end belong to no row.
  Buffer<std::uint32_t> starts;
  Buffer<Entry> entries;

  [[nodiscard]] std::size_t row_count() const { return starts.size() - 1; }
  [[nodiscard]] Rows view() const { return {starts.data(), entries.data()}; }
};

/// Throws InputError if a matrix of so many entries and rows cannot be indexed in 32 bits.
void require_indexable(std::uint64_t entries, std::uint64_t rows);

}  // namespace rayface::factors
