#pragma once

#include <numeric>

#include "exec/host_executor.hpp"
#include "factors/footprint.hpp"
#include "factors/strands.hpp"

namespace rayface::factors {

/// Calls `visit(entry of a, entry of b)` for each column that a row has in either, in order.
template <class Visit>
void walk_in_step(const Rows& a, const Rows& b, std::uint32_t row, Visit visit) {
  const Entry* from_a = a.entries + a.starts[row];
  const Entry* from_b = b.entries + b.starts[row];
  const Entry* const a_end = a.entries + a.starts[row + 1];
  const Entry* const b_end = b.entries + b.starts[row + 1];
  while (from_a < a_end && from_b < b_end) {
    // Products with 0 or 1 take the place of branches, which would be guessed wrongly.
    const std::uint32_t column = min(from_a->column, from_b->column);
    const auto take = [column](const Entry*& entry) {
      const int has = entry->column == column ? 1 : 0;
      const Entry taken{entry->value * has, column, entry->error * static_cast<float>(has)};
      entry += has;
      return taken;
    };
    visit(take(from_a), take(from_b));
  }
  for (; from_a < a_end; ++from_a) visit(*from_a, Entry{0, from_a->column, 0});
  for (; from_b < b_end; ++from_b) visit(Entry{0, from_b->column, 0}, *from_b);
}

/// A thread to each row suits the host.
template <class Combine>
Matrix merge_by_rows(HostExecutor& executor, const Matrix& a, const Matrix& b, Combine combine) {
  const auto rows = static_cast<std::uint32_t>(a.row_count());
  Matrix merged{executor.allocate<std::uint32_t>(rows + 1), {}};
  std::uint32_t* const starts = merged.starts.data();
  tbb::parallel_for(0U, rows, [&](std::uint32_t row) {
    std::uint32_t length = 0;
    walk_in_step(a.view(), b.view(), row, [&](const Entry&, const Entry&) { ++length; });
    starts[row] = length;
  });
  require_indexable(std::reduce(starts, starts + rows, std::uint64_t{0}), rows);
  merged.entries = executor.allocate<Entry>(sizes_to_starts(executor, starts, rows));
  tbb::parallel_for(0U, rows, [&](std::uint32_t row) {
    Entry* next = merged.entries.data() + starts[row];
    walk_in_step(a.view(), b.view(), row,
                 [&](const Entry& x, const Entry& y) { *next++ = combine(row, x, y); });
  });
  return merged;
}

/// A GPU needs a thread to every few entries, each of which searches for its place.
template <class Executor, class Combine>
Matrix merge_by_entries(Executor& executor, const Matrix& matrix_a, const Matrix& matrix_b,
                        Combine combine) {
  const Rows a = matrix_a.view();
  const Rows b = matrix_b.view();
  const std::size_t rows = matrix_a.row_count();
  const std::uint32_t b_size = read_back(executor, b.starts + rows);
  const Strands b_strands = make_strands(executor, matrix_b);

  // For each entry of b, how many before it a lacks.
  const auto extra_buffer = executor.template allocate<std::uint32_t>(b_size + 1);
  std::uint32_t* const extra = extra_buffer.data();
  for_each_entry(executor, "find extra entries", b_strands,
                 [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                   extra[i] = a.find(row, b.entries[i].column).value == 0 ? 1 : 0;
                 });
  const std::size_t size = matrix_a.entries.size() + sizes_to_starts(executor, extra, b_size);
  require_indexable(size, rows);

  Matrix merged{executor.template allocate<std::uint32_t>(rows + 1),
                executor.template allocate<Entry>(size)};
  std::uint32_t* const starts = merged.starts.data();
  Entry* const entries = merged.entries.data();
  executor.for_each("merge starts", rows + 1, [=] RF_SHARED(std::uint32_t row) {
    starts[row] = a.starts[row] + extra[b.starts[row]];
  });
  for_each_entry(executor, "merge entries", make_strands(executor, matrix_a),
                 [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                   const Entry entry = a.entries[i];
                   const std::uint32_t place = b.place_of(row, entry.column);
                   entries[i + extra[place]] = combine(row, entry, b.at(row, entry.column, place));
                 });
  for_each_entry(executor, "merge extra entries", b_strands,
                 [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                   if (extra[i] == extra[i + 1]) return;
                   const Entry entry = b.entries[i];
                   entries[a.place_of(row, entry.column) + extra[i]] =
                       combine(row, Entry{0, entry.column, 0}, entry);
                 });
  return merged;
}

/// The matrix with the entries of both, each made by `combine(row, entry of a, entry of b)`. An
/// entry that only one has meets a zero.
template <class Executor, class Combine>
Matrix merge(Executor& executor, const Matrix& a, const Matrix& b, Combine combine) {
  if constexpr (Executor::kOnHost) {
    return merge_by_rows(executor, a, b, combine);
  } else {
    return merge_by_entries(executor, a, b, combine);
  }
}

/// The sum of two independent tallies.
template <class Executor>
Matrix add(Executor& executor, const Matrix& a, const Matrix& b) {
  return merge(executor, a, b,
               [] RF_SHARED(std::uint32_t, const Entry& x, const Entry& y) { return x + y; });
}

}  // namespace rayface::factors
