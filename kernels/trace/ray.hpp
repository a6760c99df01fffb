#pragma once

#include <cstdint>

#include "kernels/geometry/faces.hpp"

namespace rayface {

template <class Real>
struct Ray {
  Vec3<Real> origin;
  /// Of unit length, to within rounding.
  Vec3<Real> direction;
  /// How far behind its origin the ray starts: an epsilon below the surface that it leaves, so that
  /// no rounding hides what touches that surface. Distances count from the start.
  Real lead;
  /// The side of the slot that the ray leaves, or kNoSide for a ray of the caller's own.
  Word<Real> source;
  /// The source is too thin for float to put the origin inside it.
  Mask<Real> astray{false};

  [[nodiscard]] RF_INLINE Vec3<Real> start() const { return advance(origin, direction, -lead); }
};

}  // namespace rayface
