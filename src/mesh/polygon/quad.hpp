#pragma once

#include <array>

#include "rayface/mesh.hpp"

namespace rayface::polygon {

/// The corner, 0 or 1, from which a quad is cut to the opposite one. The cut stays inside a concave
/// quad, and makes a bent one a ridge as seen from the front, or with `flip` from the back.
[[nodiscard]] unsigned quad_cut_corner(const std::array<Point, 4>& corners, bool flip);

/// Whether a quad turns one way throughout, and is bent by no more than the rounding of a file.
[[nodiscard]] bool is_flat_and_convex(const std::array<Point, 4>& corners);

}  // namespace rayface::polygon
