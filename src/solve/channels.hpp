// The solver works on three channels at once, for the cost of one: it waits for the matrix, not for
// arithmetic. Light fills them with red, green and blue, and heat uses the first.
#pragma once

#include "kernels/math/vec3.hpp"

namespace rayface::solve {

using Channels = Vec3d;

RF_INLINE Channels times(const Channels& a, const Channels& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

/// It is 0 in a channel where `b` is not above 0.
RF_INLINE Channels over(const Channels& a, const Channels& b) {
  return {b.x > 0 ? a.x / b.x : 0, b.y > 0 ? a.y / b.y : 0, b.z > 0 ? a.z / b.z : 0};
}

}  // namespace rayface::solve
