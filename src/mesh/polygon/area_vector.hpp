#pragma once

#include <cstddef>

#include "kernels/math/vec3.hpp"

namespace rayface::polygon {

/// Along the normal of the front of the polygon `corner(0)` to `corner(count - 1)`, and twice as
/// long as its area is large. It is summed about a corner, so that a distant face keeps its digits.
template <class Corner>
[[nodiscard]] Vec3d twice_area_vector(std::size_t count, const Corner& corner) {
  Vec3d sum{};
  for (std::size_t i = 2; i < count; ++i) {
    sum = sum + cross(corner(i - 1) - corner(0), corner(i) - corner(0));
  }
  return sum;
}

}  // namespace rayface::polygon
