// What view factors need of an executor beyond backend/executor.hpp. Each back end has its own.
#pragma once

#include "query/factors/sparse/matrix.hpp"

namespace rayface {
class HostExecutor;
class CudaExecutor;
}  // namespace rayface

namespace rayface::factors {

/// Rows of keys that lie one after another.
struct KeyRows {
  std::uint32_t* keys;
  /// For each row, with one more for the end.
  const std::uint32_t* starts;
  std::uint32_t rows, size, longest;
  /// All keys are below this.
  std::uint32_t key_limit;
};

/// Sorts each row.
void sort_rows(HostExecutor& executor, const KeyRows& rows);
void sort_rows(CudaExecutor& executor, const KeyRows& rows);

/// Puts each entry into the row that `row_of` gives it, keeping their order. The value `rows`
/// stands for no row.
Matrix sort_into_rows(HostExecutor& executor, Buffer<Entry> entries, Buffer<std::uint32_t> row_of,
                      std::uint32_t rows);
Matrix sort_into_rows(CudaExecutor& executor, Buffer<Entry> entries, Buffer<std::uint32_t> row_of,
                      std::uint32_t rows);

}  // namespace rayface::factors
