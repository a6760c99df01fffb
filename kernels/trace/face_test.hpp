// The watertight triangle test of Woop, Benthin and Wald (2013). Space is sheared so that the ray
// is the z axis. A corner lands on the same spot whichever triangle it belongs to, and the side of
// an edge on which the ray passes is decided exactly, so no ray slips between two triangles.
#pragma once

#include "kernels/geometry/faces.hpp"
#include "kernels/trace/ray.hpp"

namespace rayface {

/// Cycles the coordinates so that `axis` comes last.
template <class Real>
RF_INLINE Vec3<Real> cycle(const Vec3<Real>& v, Word<Real> axis) {
  const auto pick = [&](Real if_x, Real if_y, Real if_z) {
    return select(axis == 0U, if_x, select(axis == 1U, if_y, if_z));
  };
  return {pick(v.y, v.z, v.x), pick(v.z, v.x, v.y), pick(v.x, v.y, v.z)};
}

/// A ray as the face test needs it.
template <class Real>
struct FaceRay {
  /// The axis along which the ray runs fastest. The other members are cycled to make it z.
  Word<Real> axis;
  Vec3<Real> origin;
  Real slope_x, slope_y, inverse_z;

  FaceRay() = default;
  RF_INLINE explicit FaceRay(const Ray<Real>& ray) {
    using W = Word<Real>;
    const Vec3<Real> speed = abs(ray.direction);
    axis = select(speed.x >= max(speed.y, speed.z), W(0), select(speed.y >= speed.z, W(1), W(2)));
    origin = cycle(ray.origin, axis);
    const Vec3<Real> direction = cycle(ray.direction, axis);
    inverse_z = Real(1) / direction.z;
    slope_x = direction.x * inverse_z;
    slope_y = direction.y * inverse_z;
  }

  [[nodiscard]] RF_INLINE Vec3<Real> shear(const Vec3<Real>& cycled_point) const {
    const Vec3<Real> p = cycled_point - origin;
    return {fma(-slope_x, p.z, p.x), fma(-slope_y, p.z, p.y), p.z};
  }

  [[nodiscard]] RF_INLINE Triangle<Real> project(const Triangle<Real>& t) const {
    return {shear(cycle(t.a, axis)), shear(cycle(t.b, axis)), shear(cycle(t.c, axis))};
  }
};

/// Twice the signed area that the ray spans with the edge from a to b. Kahan's product difference
/// is right to two roundings, so its sign is exact.
template <class Real>
RF_INLINE Real edge_weight(const Vec3<Real>& a, const Vec3<Real>& b) {
  const Real product = a.y * b.x;
  return fma(a.x, b.y, -product) + fma(-a.y, b.x, product);
}

/// Whether a triangle's three edge weights put the ray inside it or on its border.
template <class Real>
RF_INLINE Mask<Real> encloses(const Vec3<Real>& weights) {
  return (smallest(weights) < 0.0F) != (largest(weights) > 0.0F);
}

/// The edge weight opposite each corner of a triangle that `project` has given.
template <class Real>
RF_INLINE Vec3<Real> edge_weights(const Triangle<Real>& t) {
  return {edge_weight(t.b, t.c), edge_weight(t.c, t.a), edge_weight(t.a, t.b)};
}

/// Whether the ray's line passes through a triangle and comes out of its front, or its `back`.
template <class Real>
RF_INLINE Mask<Real> emerges(const FaceRay<Real>& ray, const Triangle<Real>& triangle,
                             Mask<Real> back) {
  const Vec3<Real> w = edge_weights(ray.project(triangle));
  return encloses(w) && ((w.x + w.y + w.z) * ray.inverse_z > 0.0F) != back;
}

template <class Real>
RF_INLINE Array<Vec3<Real>, 4> sheared_corners(const FaceRay<Real>& ray, const TrianglePair* pairs,
                                               std::uint32_t index) {
  if constexpr (kLanes<Real> == 1) {
    // For a single ray, cycling the coordinates is only a choice of addresses. The next axis
    // and the one before come from tables of two bits each, which takes no branch.
    constexpr std::uint32_t kRowsPerPair = sizeof(TrianglePair) / sizeof(Row);
    const auto* const rows = reinterpret_cast<const Row*>(pairs);
    const Row x = rows[kRowsPerPair * index + (0b00'10'01U >> 2 * ray.axis & 3)];
    const Row y = rows[kRowsPerPair * index + (0b01'00'10U >> 2 * ray.axis & 3)];
    const Row z = rows[kRowsPerPair * index + ray.axis];
    const auto corner = [&](int i) { return ray.shear({x[i], y[i], z[i]}); };
    return {corner(0), corner(1), corner(2), corner(3)};
  } else {
    const auto corner = [&](int i) {
      return ray.shear(cycle(convert<Real>(pairs[index].corner(i)), ray.axis));
    };
    return {corner(0), corner(1), corner(2), corner(3)};
  }
}

/// Where the line of a ray passes through a triangle.
template <class Real>
struct Crossing {
  /// The rays that have a crossing.
  Mask<Real> found;
  /// Those that pass just outside the triangle. For them the rest is of its plane.
  Mask<Real> missed;
  /// The ordinal of the TriangleSide that the ray meets.
  Word<Real> side;
  /// From the ray's origin; negative behind it.
  Real distance{};
  /// How much farther the ray goes to get an epsilon beyond the triangle's plane.
  Real depth{};

  [[nodiscard]] RF_INLINE TriangleSide side_of_ray(int i = 0) const {
    return TriangleSide{lane(side, i)};
  }
};

/// A crossing of one ray, kept for later.
struct StoredCrossing {
  float distance;
  /// Crossings up to here are a tie with this one.
  float stop;
  TriangleSide side;
};

/// Rounding opens cracks at T-junctions. A ray through one has a near miss and no crossing there.
enum class NearMisses { ignored, noted };

/// Calls `visit(Crossing)` for each triangle of a pair that the ray's line passes through.
template <NearMisses Near, class Real, class Visit>
RF_INLINE void test_pair(const FaceRay<Real>& ray, const Faces& faces, std::uint32_t index,
                         Visit visit) {
  using W = Word<Real>;
  const TrianglePair& pair = faces.pairs[index];
  const Array<Vec3<Real>, 4> p = sheared_corners(ray, faces.pairs, index);

  // Both triangles list their weights for their own corner, corner 1 and corner 2.
  const Real shared = edge_weight(p[1], p[2]);
  const Vec3<Real> first{shared, edge_weight(p[2], p[0]), edge_weight(p[0], p[1])};
  const Vec3<Real> second{-shared, edge_weight(p[3], p[2]), edge_weight(p[1], p[3])};
  const auto is_close = [&](const Vec3<Real>& w) {
    if constexpr (Near == NearMisses::ignored) return encloses(w);
    return min(-smallest(w), largest(w)) <= Real(pair.margin);
  };
  Mask<Real> at_first = is_close(first);
  Mask<Real> at_second = is_close(second);

  // Rays at either triangle go through one turn together. Only a ray at both needs another.
  while (any(at_first || at_second)) {
    const auto pick = [&](auto a, auto b) { return select(at_first, a, b); };
    const Vec3<Real> w{pick(first.x, second.x), pick(first.y, second.y), pick(first.z, second.z)};
    const Real scale = ray.inverse_z / (w.x + w.y + w.z);
    const Real distance = fma(w.x, pick(p[0].z, p[3].z), fma(w.y, p[1].z, w.z * p[2].z)) * scale;
    const W side = pick(W(4 * index), W(4 * index + 2)) + select(scale > 0.0F, W(1), W(0));
    const Real depth =
        pick(Real(pair.thickness.first()), Real(pair.thickness.second())) * abs(scale);
    const Mask<Real> close = at_first || at_second;
    const Mask<Real> inside = Near == NearMisses::ignored ? close : close && encloses(w);
    visit(Crossing<Real>{inside, close != inside, side, distance, depth});
    at_second = at_first && at_second;
    at_first = Mask<Real>(false);
  }
}

}  // namespace rayface
