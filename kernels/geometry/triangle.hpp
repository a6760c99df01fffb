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

/// A place in a triangle: the weights of its second and third corner.
template <class T>
struct Barycentric {
  T b, c;
};

/// A triangle within another.
template <class T>
struct Subtriangle {
  Barycentric<T> a, b, c;

  /// A place in this triangle, as one in the other.
  [[nodiscard]] RF_INLINE Barycentric<T> at(const Barycentric<T>& place) const {
    return {fma(b.b - a.b, place.b, fma(c.b - a.b, place.c, a.b)),
            fma(b.c - a.c, place.b, fma(c.c - a.c, place.c, a.c))};
  }
};

/// Seen from its front, the corners run anticlockwise.
template <class T>
struct Triangle {
  Vec3<T> a, b, c;

  /// Points out of the front; its length is twice the area.
  [[nodiscard]] RF_INLINE Vec3<T> area_vector() const { return cross(b - a, c - a); }

  [[nodiscard]] RF_INLINE Vec3<T> at(const Barycentric<T>& place) const {
    return a + advance((b - a) * place.b, c - a, place.c);
  }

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
