#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "backend/host_executor.hpp"
#include "backend/threads.hpp"
#include "query/factors/sparse/sorts.hpp"

namespace rayface::factors {
namespace {

/// A radix sort, which is several times as fast as std::sort on a row of a thousand keys.
void sort_row(std::span<std::uint32_t> row, int bits, std::vector<std::uint32_t>& spare) {
  constexpr int kDigitBits = 8;
  constexpr std::size_t kFewKeys = 32;
  if (row.size() <= kFewKeys) return std::sort(row.begin(), row.end());
  spare.resize(row.size());
  std::span<std::uint32_t> from = row;
  std::span<std::uint32_t> to = spare;
  for (int shift = 0; shift < bits; shift += kDigitBits, std::swap(from, to)) {
    std::array<std::uint32_t, 1U << kDigitBits> next{};
    for (const std::uint32_t key : from) ++next[(key >> shift) % next.size()];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const std::uint32_t key : from) to[next[(key >> shift) % next.size()]++] = key;
  }
  if (from.data() != row.data()) std::ranges::copy(from, row.begin());
}

}  // namespace

void sort_rows(HostExecutor& /*executor*/, const KeyRows& rows) {
  const auto bits = static_cast<int>(std::bit_width(rows.key_limit));
  tbb::parallel_for(tbb::blocked_range<std::uint32_t>(0, rows.rows), [&](const auto& range) {
    std::vector<std::uint32_t> spare;
    for (std::uint32_t row = range.begin(); row < range.end(); ++row) {
      sort_row({rows.keys + rows.starts[row], rows.keys + rows.starts[row + 1]}, bits, spare);
    }
  });
}

Matrix sort_into_rows(HostExecutor& executor, Buffer<Entry> entries, Buffer<std::uint32_t> row_of,
                      std::uint32_t rows) {
  // A counting sort. Each slice of the input has its own cursor in every row, and the cursors take
  // no more memory than the input.
  const std::size_t width = rows + std::size_t{1};
  const std::size_t slices = std::clamp<std::size_t>(entries.size() / width, 1, threads_at_hand());
  std::vector<std::uint32_t> cursors(slices * width);
  const auto for_each_with_cursor = [&](auto visit) {
    parallel_for(slices, [&](std::size_t slice) {
      const std::size_t end = entries.size() * (slice + 1) / slices;
      for (std::size_t i = entries.size() * slice / slices; i < end; ++i) {
        visit(entries.data()[i], cursors[slice * width + row_of.data()[i]]);
      }
    });
  };
  for_each_with_cursor([](const Entry&, std::uint32_t& count) { ++count; });

  Matrix matrix{executor.allocate<std::uint32_t>(width), executor.allocate<Entry>(entries.size())};
  std::uint32_t start = 0;
  for (std::size_t row = 0; row < width; ++row) {
    matrix.starts.data()[row] = start;
    for (std::size_t slice = 0; slice < slices; ++slice) {
      start += std::exchange(cursors[slice * width + row], start);
    }
  }
  for_each_with_cursor(
      [&](const Entry& entry, std::uint32_t& next) { matrix.entries.data()[next++] = entry; });
  return matrix;
}

}  // namespace rayface::factors
