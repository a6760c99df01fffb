#pragma once

#include <array>

#include "rayface/mesh.hpp"

namespace rayface::polygon {

using Point2 = std::array<double, 2>;
using Triangle2 = std::array<Point2, 3>;

/// Twice the area of a triangle: positive if it runs anticlockwise, and exactly 0 if two of its
/// corners coincide.
[[nodiscard]] inline double turn(const Point2& a, const Point2& b, const Point2& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// The dot product of the arms from `tip` to `a` and to `b`.
[[nodiscard]] inline double arms_dot(const Point2& tip, const Point2& a, const Point2& b) {
  return (a[0] - tip[0]) * (b[0] - tip[0]) + (a[1] - tip[1]) * (b[1] - tip[1]);
}

}  // namespace rayface::polygon
