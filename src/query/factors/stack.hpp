#pragma once

#include <vector>

#include "query/factors/footprint.hpp"
#include "query/factors/strands.hpp"

namespace rayface::factors {

/// Some rows of a larger matrix, in any order.
struct Piece {
  /// The number of each row in the whole.
  Buffer<std::uint32_t> rows;
  Matrix matrix;
};

/// Puts pieces that share no row together into a matrix of `rows` rows.
template <class Executor>
Matrix stack(Executor& executor, std::vector<Piece> pieces, std::size_t rows) {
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
    for_each_entry(executor, "stack rows", make_strands(executor, piece.matrix),
                   [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                     entries[starts[number[row]] + (i - part.starts[row])] = part.entries[i];
                   });
    piece = {};
  }
  return whole;
}

}  // namespace rayface::factors
