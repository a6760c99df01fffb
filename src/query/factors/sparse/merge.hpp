// Makes one matrix out of several.
#pragma once

#include <vector>

#include "query/factors/sparse/row_chunks.hpp"

namespace rayface::factors {

/// The matrix with the entries of both, each made by `combine(row, entry of a, entry of b)`. An
/// entry that only one has meets a zero.
template <Executor E, class Combine>
Matrix merge(E& executor, const Matrix& matrix_a, const Matrix& matrix_b, Combine combine) {
  const Rows a = matrix_a.view();
  const Rows b = matrix_b.view();
  const std::size_t rows = matrix_a.row_count();
  const std::uint32_t b_size = read_back(executor, b.starts + rows);
  const RowChunks b_chunks = make_chunks(executor, matrix_b);

  // For each entry of b, how many before it a lacks.
  const auto extra_buffer = executor.template allocate<std::uint32_t>(b_size + 1);
  std::uint32_t* const extra = extra_buffer.data();
  for_each_entry(executor, "find extra entries", b_chunks,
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
  for_each_entry(executor, "merge entries", make_chunks(executor, matrix_a),
                 [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                   const Entry entry = a.entries[i];
                   const std::uint32_t place = b.place_of(row, entry.column);
                   entries[i + extra[place]] = combine(row, entry, b.at(row, entry.column, place));
                 });
  for_each_entry(executor, "merge extra entries", b_chunks,
                 [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                   if (extra[i] == extra[i + 1]) return;
                   const Entry entry = b.entries[i];
                   entries[a.place_of(row, entry.column) + extra[i]] =
                       combine(row, Entry{0, entry.column, 0}, entry);
                 });
  return merged;
}

/// The sum of two independent tallies.
template <Executor E>
Matrix add(E& executor, const Matrix& a, const Matrix& b) {
  return merge(executor, a, b,
               [] RF_SHARED(std::uint32_t, const Entry& x, const Entry& y) { return x + y; });
}

/// Some rows of a larger matrix, in any order.
struct Piece {
  /// The number of each row in the whole.
  Buffer<std::uint32_t> rows;
  Matrix matrix;
};

/// Puts pieces that share no row together into a matrix of `rows` rows.
template <Executor E>
Matrix stack(E& executor, std::vector<Piece> pieces, std::size_t rows) {
  Matrix whole;
  whole.starts = executor.template allocate<std::uint32_t>(rows + 1);
  std::uint32_t* const starts = whole.starts.data();
  fill(executor, starts, rows + 1, 0U);
  std::size_t size = 0;
  for (const Piece& piece : pieces) {
    const std::uint32_t* const number = piece.rows.data();
    const Rows part = piece.matrix.view();
    executor.for_each("measure rows", piece.rows.size(), [=] RF_SHARED(std::uint32_t row) {
      starts[number[row]] = part.starts[row + 1] - part.starts[row];
    });
    size += piece.matrix.entries.size();
  }
  require_indexable(size, rows);
  executor.exclusive_sum(starts, rows + 1);

  whole.entries = executor.template allocate<Entry>(size);
  Entry* const entries = whole.entries.data();
  for (Piece& piece : pieces) {
    const std::uint32_t* const number = piece.rows.data();
    const Rows part = piece.matrix.view();
    for_each_entry(executor, "stack rows", make_chunks(executor, piece.matrix),
                   [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                     entries[starts[number[row]] + (i - part.starts[row])] = part.entries[i];
                   });
    piece = {};
  }
  return whole;
}

}  // namespace rayface::factors
