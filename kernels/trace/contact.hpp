// How a triangle near a ray's origin bears on that ray, as far as single precision can tell.
// Distances are all rounding there, so the answer comes from how the two triangles lie.
#pragma once

#include "kernels/geometry/exact_triangle.hpp"

namespace rayface {

/// No ray leaves flatter than this, so none dives into a neighbour that rounding has tilted. One
/// ray in a million is raised to it.
inline constexpr float kMinCosine = 0x1p-10F;

/// A contact lies at most so many epsilons from the plane that the ray leaves: see `is_contact`.
inline constexpr float kContactEpsilons = 6;

/// Whether a crossing is so near the ray's origin that its distance does not decide on it.
template <class Real>
RF_INLINE Mask<Real> is_contact(Real distance, Real depth, Real offset) {
  return distance <= fma(offset, Real(3), depth + depth);
}

/// A triangle with the normal of one of its sides.
struct Facet {
  Triangle<float> triangle;
  Vec3f normal;
  float epsilon;

  RF_INLINE Facet(const Faces& faces, TriangleSide side)
      : triangle(faces.triangle(index_of(side))),
        normal(faces.normal_of(side)),
        epsilon(faces.planes[index_of(side)].epsilon) {}

  [[nodiscard]] RF_INLINE Vec3f heights_of(const Facet& other) const {
    return other.triangle.heights(triangle.a, normal);
  }

  /// Whether all of `other` is so near this plane that it could be a contact.
  [[nodiscard]] RF_INLINE bool is_near(const Facet& other) const {
    return largest(abs(heights_of(other))) <= kContactEpsilons * epsilon;
  }

  /// Whether `other` lies outside one of the edges, but for a strip of this width.
  [[nodiscard]] RF_INLINE bool shuts_out(const Facet& other, float strip) const {
    Triangle<float> turn = triangle;
    for (int edge = 0; edge < 3; ++edge, turn = turn.turned()) {
      const Vec3f inward = turn.inward(normal);
      const float depth = largest(other.triangle.heights(turn.a, inward));
      if (depth <= 0 || depth * depth <= strip * strip * dot(inward, inward)) return true;
    }
    return false;
  }

  /// For triangles in one plane. What rounding makes of a shared edge is no overlap.
  [[nodiscard]] RF_INLINE bool overlaps(const Facet& other) const {
    const float strip = 2 * kRoundingEpsilons * max(epsilon, other.epsilon);
    return !shuts_out(other, strip) && !other.shuts_out(*this, strip);
  }

  /// Whether it is so wide that `overlaps` cannot overlook it.
  [[nodiscard]] RF_INLINE bool is_wide(float epsilons = 1) const {
    return abs(dot(triangle.area_vector(), normal)) > triangle.edge_bound() * epsilon * epsilons;
  }
};

/// Whether two triangles are known to be coplanar, or else not to overlap. The scene was searched
/// for parallel faces this near each other when it was prepared, and those with a gap were marked.
RF_INLINE bool are_flush(const Faces& faces, std::uint32_t a, const Facet& first, std::uint32_t b,
                         const Facet& second) {
  const Vec3f twist = cross(first.normal, second.normal);
  return dot(twist, twist) < kMinCosine * kMinCosine / 4 &&
         !faces.layer_of(a).has(Layer::Flag::gap) && !faces.layer_of(b).has(Layer::Flag::gap) &&
         (first.is_near(second) || second.is_near(first)) && first.is_wide() && second.is_wide();
}

/// Whether a coplanar triangle has a say in whether a point of `source` is buried.
RF_INLINE bool may_bury(const Faces& faces, TriangleSide source, std::uint32_t other,
                        bool opposed) {
  if (is_back(source)) return true;
  const Layer own = faces.layer_of(index_of(source));
  const Layer layer = faces.layer_of(other);
  if (opposed) {
    return layer.has(Layer::Flag::solid) || own.has(Layer::Flag::solid) ||
           own.has(Layer::Flag::overlapped);
  }
  return layer.has(Layer::Flag::room) || own.has(Layer::Flag::solid) ||
         faces.lies_on(faces.face_of(other), faces.face_of(index_of(source)));
}

enum class Contact {
  none,     ///< The other triangle does not stop the ray.
  layer,    ///< It is coplanar with the source, and may bury the origin.
  blocks,   ///< It stands in the ray's way.
  unclear,  ///< It takes double precision to tell.
};

/// How another triangle bears on the rays that leave `source`. Those `from_open` points pay layers
/// no heed. If a ray `surely_crosses` the triangle, a narrow overlap counts too.
RF_INLINE Contact classify_contact(const Faces& faces, TriangleSide source, std::uint32_t triangle,
                                   bool from_open, bool surely_crosses = false) {
  const Facet from(faces, source);
  const Facet other(faces, side_of<TriangleSide>(triangle, is_back(source)));
  const float alignment = dot(from.normal, other.normal);
  if (are_flush(faces, index_of(source), from, triangle, other)) {
    if (from_open || !may_bury(faces, source, triangle, alignment < 0)) return Contact::none;
    return alignment < 0 || surely_crosses || from.overlaps(other) ? Contact::layer : Contact::none;
  }
  // Most neighbours fall away behind the source. A narrow one may lie in the shadow of a corner
  // that rises by no more than rounding.
  const Vec3f heights = from.heights_of(other);
  const float epsilon = from.triangle.epsilon();
  const bool falls_away = largest(heights) <= kRoundingEpsilons * epsilon &&
                          smallest(heights) < -epsilon && from.is_wide(16);
  return falls_away && !(abs(alignment) > kParallel && from.overlaps(other)) ? Contact::none
                                                                             : Contact::unclear;
}

/// False only if no ray that leaves `source` can end on a triangle.
RF_INLINE bool may_block(const Faces& faces, TriangleSide source, std::uint32_t triangle,
                         bool from_open) {
  // Any crossing of a triangle that stays this low is a contact.
  const Facet from(faces, source);
  const float top = largest(faces.triangle(triangle).heights(from.triangle.a, from.normal));
  return top > from.epsilon ||
         classify_contact(faces, source, triangle, from_open) != Contact::none;
}

}  // namespace rayface
