#pragma once

#include "kernels/math/vec3.hpp"

namespace rayface {

/// The coordinates in which rays are traced: the bulk of the mesh spans -1 to 1. Float then serves
/// a mesh in any unit and at any distance from its origin.
struct Frame {
  Vec3d centre;
  /// The length, in the mesh, that becomes 1.
  double unit;
  /// No coordinate of the mesh is larger than this in the frame.
  double reach;
  /// How far the digits of the mesh's file may have moved a vertex along each axis, in the frame.
  Vec3d rounding{};

  /// The same for the mesh's doubles and for PairResiduals, where coordinates are up to `size`.
  [[nodiscard]] RF_INLINE double noise(double size) const {
    return 0x1p-48 * largest(abs(centre)) / unit + 0x1p-37 * size;
  }

  [[nodiscard]] RF_INLINE Vec3d to_frame(const Vec3d& point) const {
    return (point - centre) * (1 / unit);
  }
};

}  // namespace rayface
