#pragma once

// tinyobjloader reads `1,75` as 1 and `nan` as 0 without a word, so it is only handed numbers that
// have passed these checks.

#include <array>
#include <cmath>
#include <cstddef>

#include "read/records.hpp"

namespace rayface::read {

/// How many decimal numbers a record holds. Throws Fault if it holds anything else.
[[nodiscard]] std::size_t count_decimals(const Record& record);

/// How many corners (`v`, `v/vt`, `v//vn` or `v/vt/vn`) a face holds. Throws Fault if it holds
/// anything else, or a vertex index that does not fit an `int`.
[[nodiscard]] std::size_t count_corners(const Record& record);

/// Even a checked number such as `0e999` overflows in tinyobjloader's arithmetic.
[[nodiscard]] inline bool is_finite(const std::array<double, 3>& values) {
  return std::isfinite(values[0]) && std::isfinite(values[1]) && std::isfinite(values[2]);
}

}  // namespace rayface::read
