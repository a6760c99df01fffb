// Scenes and checks that the tests of view factors share.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "rayface/view_factors.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace rayface::test {

inline constexpr double kFacingSquares = 0.1998248957;

/// A mesh with an object for each shape.
inline Mesh objects(const std::vector<std::pair<std::string, Shape>>& parts) {
  Shape whole;
  Labels labels;
  for (const auto& [name, shape] : parts) {
    whole = whole + shape;
    labels.of_face.resize(whole.faces.size(), labels.names.size());
    labels.names.push_back(name);
  }
  Mesh mesh = whole;
  mesh.objects = labels;
  return mesh;
}

inline Shape facing_squares(double gap) { return square(1) + square(1, gap).reversed(); }

/// A unit room with a cube of side 0.4 at its centre.
inline Mesh room_with_cube(int wall_cells, int cube_cells) {
  return objects({{"room", unit_room(wall_cells)},
                  {"cube", cuboid({0.3, 0.3, 0.3}, {0.7, 0.7, 0.7}, cube_cells)}});
}

inline double row_sum(const ViewFactors& matrix, std::size_t row) {
  const double* const factors = matrix.factors.view().data();
  return std::accumulate(factors + matrix.row_starts[row], factors + matrix.row_starts[row + 1],
                         matrix.escaped.factors[row] + matrix.back.factors[row]);
}

/// The standard error of an entry, or 0 if it is not stored.
inline double error_of(const ViewFactors& matrix, std::size_t from, std::size_t to) {
  for (std::size_t i = matrix.row_starts[from]; i < matrix.row_starts[from + 1]; ++i) {
    if (matrix.columns[i] == to) return matrix.errors[i];
  }
  return 0;
}

inline void expect_closed_rows(const ViewFactors& matrix) {
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    ASSERT_NEAR(row_sum(matrix, row), matrix.rays[row] > 0 || matrix.back.factors[row] == 1 ? 1 : 0,
                1e-9)
        << "row " << row;
  }
}

/// Also checks that entries are positive, and in the order of their columns.
inline void expect_balanced(const ViewFactors& matrix) {
  expect_closed_rows(matrix);
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
      const std::size_t column = matrix.columns[i];
      ASSERT_GT(matrix.factors[i], 0);
      ASSERT_TRUE(i == matrix.row_starts[row] || matrix.columns[i - 1] < column);
      const double mirror = matrix.factor(column, row) * matrix.areas[column] / matrix.areas[row];
      ASSERT_NEAR(matrix.factors[i], mirror, 1e-9 * mirror) << row << " to " << column;
    }
  }
}

}  // namespace rayface::test
