// View factors that are known exactly.
#pragma once

#include <cmath>
#include <numbers>

namespace rayface::test {

/// Between unit squares that face each other across a gap of 1.
inline constexpr double kFacingSquares = 0.1998248957;

/// Between unit squares that share an edge at a right angle.
inline constexpr double kPerpendicularSquares = 0.2000437761;

/// Between equal rectangles that face each other across a gap of 1.
inline double facing_rectangles(double x, double y) {
  const double a = std::hypot(1, x);
  const double b = std::hypot(1, y);
  const auto arcs = [](double side, double other) {
    return side * (other * std::atan(side / other) - std::atan(side));
  };
  return (std::log(a * b / std::hypot(a, y)) + arcs(x, b) + arcs(y, a)) * 2 /
         (std::numbers::pi * x * y);
}

/// From a point to a square that is centred before it, across a gap of 1.
inline double point_to_square(double side) {
  const double sine = side / std::hypot(2, side);
  return 4 / std::numbers::pi * sine * std::atan(sine);
}

}  // namespace rayface::test
