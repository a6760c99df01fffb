#pragma once

#include <cstdint>

#include "kernels/geometry/faces.hpp"

namespace rayface {

template <class Real>
struct Ray {
  Vec3<Real> origin;
  /// Of unit length, to within rounding.
  Vec3<Real> direction;
  /// How far behind its origin the ray starts: a hair below the surface that it leaves, so that
  /// no rounding hides what touches that surface. Distances count from the start.
  Real lead;
  /// The side of the slot that the ray leaves.
  Word<Real> source;

  [[nodiscard]] RF_INLINE Vec3<Real> start() const { return advance(origin, direction, -lead); }
};

RF_INLINE const Ray<float>& single_ray(const Ray<float>& ray, int /*index*/) { return ray; }

template <class Real>
RF_INLINE Ray<float> single_ray(const Ray<Real>& rays, int index) {
  const auto one = [index](const Vec3<Real>& v) {
    return Vec3f{lane(v.x, index), lane(v.y, index), lane(v.z, index)};
  };
  return {one(rays.origin), one(rays.direction), lane(rays.lead, index), lane(rays.source, index)};
}

}  // namespace rayface
