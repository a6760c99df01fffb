#pragma once

#include "kernels/math/box.hpp"

namespace rayface {

/// A bound on what single precision does to the distance between a ray and a triangle, where
/// coordinates are up to 1. With u = 2^-24, a corner is rounded by u/2 along each axis, an origin
/// by 3u/2, and shearing adds 2u across the ray: less than 8u in all.
inline constexpr float kRounding = 8 * 0x1p-24F;

/// The share of an epsilon that rounding may take.
inline constexpr float kRoundingEpsilons = 0.125F;

/// How near to each other crossings must be, in the frame, for more than their distances to be
/// looked at. It costs time, and decides nothing.
inline constexpr float kEpsilon = kRounding / kRoundingEpsilons;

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

  [[nodiscard]] RF_INLINE T longest_edge() const {
    return sqrt(max(max(dot(b - a, b - a), dot(c - a, c - a)), dot(c - b, c - b)));
  }

  /// At least the longest edge, and quicker to find.
  [[nodiscard]] RF_INLINE T edge_bound() const {
    return largest(upper(upper(abs(b - a), abs(c - a)), abs(c - b))) * 1.75F;
  }

  /// Points from the edge from a to b toward c, in the plane with this normal.
  [[nodiscard]] RF_INLINE Vec3<T> inward(const Vec3<T>& normal) const {
    const Vec3<T> across = cross(normal, b - a);
    return dot(across, c - a) < 0 ? -across : across;
  }

  /// Whether a point, seen along the unit normal, is outside no edge by more than `margin`.
  [[nodiscard]] RF_INLINE bool holds(const Vec3<T>& point, const Vec3<T>& normal, T margin) const {
    Triangle turn = *this;
    for (int edge = 0; edge < 3; ++edge, turn = turn.turned()) {
      const Vec3<T> across = turn.inward(normal);
      const T depth = dot(point - turn.a, across);
      if (depth < 0 && depth * depth > margin * margin * dot(across, across)) return false;
    }
    return true;
  }

  /// As `holds`, and near the triangle's box too: the margins of a sharp corner meet far from it.
  [[nodiscard]] RF_INLINE bool is_within(const Vec3<T>& point, const Vec3<T>& normal,
                                         T margin) const {
    const Vec3<T> outside = upper(lower(lower(a, b), c) - point, point - upper(upper(a, b), c));
    return largest(outside) <= margin && holds(point, normal, margin);
  }

  /// The same triangle, starting at its second corner.
  [[nodiscard]] RF_INLINE Triangle turned() const { return {b, c, a}; }
};

RF_INLINE Box bounds(const Triangle<float>& triangle) {
  return merge(merge(Box::around(triangle.a), triangle.b), triangle.c);
}

}  // namespace rayface
