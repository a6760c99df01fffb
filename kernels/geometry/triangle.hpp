#pragma once

#include "kernels/math/box.hpp"

namespace rayface {

/// The thickness of a surface, in the frame where the bulk of the scene spans -1 to 1: faces closer
/// than this are coplanar. It is 64 float roundings, and covers a file written with six digits.
inline constexpr float kEpsilon = 0x1p-18F;

/// The epsilon at a place whose largest coordinate is `reach`. It grows as rounding errors do.
template <class Real>
RF_INLINE Real epsilon_at(Real reach) {
  return max(reach, Real(1)) * kEpsilon;
}

/// Seen from its front, the corners run anticlockwise.
template <class T>
struct Triangle {
  Vec3<T> a, b, c;

  /// Points out of the front; its length is twice the area.
  [[nodiscard]] RF_INLINE Vec3<T> area_vector() const { return cross(b - a, c - a); }

  /// The largest coordinate, by magnitude.
  [[nodiscard]] RF_INLINE T reach() const { return largest(upper(upper(abs(a), abs(b)), abs(c))); }

  [[nodiscard]] RF_INLINE T epsilon() const { return epsilon_at(reach()); }

  /// How far each corner lies from the plane through `point`, along `normal`.
  [[nodiscard]] RF_INLINE Vec3<T> heights(const Vec3<T>& point, const Vec3<T>& normal) const {
    return {dot(a - point, normal), dot(b - point, normal), dot(c - point, normal)};
  }

  /// The same triangle, starting at its second corner.
  [[nodiscard]] RF_INLINE Triangle turned() const { return {b, c, a}; }
};

RF_INLINE Box bounds(const Triangle<float>& triangle) {
  return merge(merge(Box::around(triangle.a), triangle.b), triangle.c);
}

}  // namespace rayface
