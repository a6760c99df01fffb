// The solver takes channels three at a time, for the cost of one: it waits for the matrix, not for
// arithmetic. A channel's result does not depend on the others.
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

/// Three neighbouring channels of a table that has `count` for each row. Those past the last are 0.
struct ChannelGroup {
  static constexpr std::size_t kSize = 3;
  std::size_t first, count;

  [[nodiscard]] RF_INLINE Channels load(const double* table, std::size_t row) const {
    const double* const own = table + row * count + first;
    return {own[0], first + 1 < count ? own[1] : 0, first + 2 < count ? own[2] : 0};
  }

  RF_INLINE void store(const Channels& values, double* table, std::size_t row) const {
    double* const own = table + row * count + first;
    own[0] = values.x;
    if (first + 1 < count) own[1] = values.y;
    if (first + 2 < count) own[2] = values.z;
  }
};

}  // namespace rayface::solve
