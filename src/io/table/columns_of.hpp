#pragma once

#include <cstddef>
#include <vector>

namespace rayface {

/// Some columns of a row-major matrix. Taking many at once reads each cache line only once.
template <class T>
std::vector<std::vector<double>> columns_of(const std::vector<T>& matrix, std::size_t width,
                                            std::size_t first, std::size_t end) {
  const std::size_t rows = matrix.size() / width;
  std::vector columns(end - first, std::vector<double>(rows));
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = first; i < end; ++i) columns[i - first][row] = matrix[row * width + i];
  }
  return columns;
}

}  // namespace rayface
