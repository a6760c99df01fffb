// What a ray makes of a triangle within an epsilon of its origin. Distances are all rounding there,
// so the answer comes from how the two triangles lie.
#pragma once

#include "kernels/geometry/faces.hpp"

namespace rayface {

/// A triangle with the normal of one of its sides.
struct Facet {
  Triangle<float> triangle;
  Vec3f normal;

  RF_INLINE Facet(const Faces& faces, TriangleSide side)
      : triangle(faces.triangle(index_of(side))), normal(faces.normal_of(side)) {}

  [[nodiscard]] RF_INLINE Vec3f heights_of(const Facet& other) const {
    return other.triangle.heights(triangle.a, normal);
  }

  [[nodiscard]] RF_INLINE bool holds_in_plane(const Facet& other, float epsilons = 1) const {
    return largest(abs(heights_of(other))) <= epsilons * triangle.epsilon();
  }

  /// Whether `other` lies outside one of the edges, to within an epsilon.
  [[nodiscard]] RF_INLINE bool shuts_out(const Facet& other) const {
    const float epsilon = min(triangle.epsilon(), other.triangle.epsilon());
    Triangle<float> turn = triangle;
    for (int edge = 0; edge < 3; ++edge, turn = turn.turned()) {
      const Vec3f across = cross(normal, turn.b - turn.a);
      const Vec3f inward = dot(across, turn.c - turn.a) < 0 ? -across : across;
      if (largest(other.triangle.heights(turn.a, inward)) <= epsilon * length(inward)) return true;
    }
    return false;
  }
};

/// The height, in epsilons, that rounding alone can give a corner that lies in a plane.
inline constexpr float kRoundingEpsilons = 0.125F;

/// Opposed triangles that keep within so many epsilons of each other's planes are one wall, drawn
/// twice. Any farther apart, they may be a sharp corner, which must hold its rays.
inline constexpr float kSkewEpsilons = 32;

enum class Contact {
  none,    ///< The other triangle is flat beside the source, behind it, or back to back with it.
  covers,  ///< It is a coplanar layer that the source's rays have yet to pass.
  rises,   ///< It stands up in front of the source.
  skew,    ///< It is back to back with the source in places. Only if `Faces::reciprocal`.
};

/// How another triangle bears on the rays that leave `source`.
RF_INLINE Contact classify_contact(const Faces& faces, TriangleSide source,
                                   std::uint32_t triangle) {
  const Facet from(faces, source);
  const Facet other(faces, side_of<TriangleSide>(triangle, is_back(source)));
  const bool reciprocal = faces.reciprocal;
  const float alignment = dot(from.normal, other.normal);
  if (abs(alignment) > 0.99F && (from.holds_in_plane(other) || other.holds_in_plane(from))) {
    if (alignment < 0 && !(reciprocal && is_back(source))) return Contact::none;
    if (!from.shuts_out(other) && !other.shuts_out(from)) {
      const std::uint32_t own = faces.face_of(index_of(source));
      const std::uint32_t layer = faces.face_of(triangle);
      const bool ahead = is_back(source) ? faces.lies_on(own, layer) : faces.lies_on(layer, own);
      return ahead || (reciprocal && alignment < 0) ? Contact::covers : Contact::none;
    }
  } else if (reciprocal && alignment < -0.99F && from.holds_in_plane(other, kSkewEpsilons) &&
             other.holds_in_plane(from, kSkewEpsilons)) {
    return Contact::skew;
  }
  const bool rises = largest(from.heights_of(other)) > kRoundingEpsilons * from.triangle.epsilon();
  return rises ? Contact::rises : Contact::none;
}

/// Whether a crossing is so near the ray's origin that `contact_blocks` must decide on it.
template <class Real>
RF_INLINE Mask<Real> is_contact(Real distance, Real depth, Real offset) {
  return distance <= fma(offset, Real(3), depth + depth);
}

/// Whether a ray from `source` ends on the side `met`, which it crosses `epsilons` above its
/// origin.
RF_INLINE bool contact_blocks(const Faces& faces, TriangleSide source, TriangleSide met,
                              float epsilons) {
  const Contact contact = classify_contact(faces, source, index_of(met));
  // Within an epsilon, a ray that comes the other way would end on the front of the two.
  if (contact == Contact::skew) return is_back(source) || epsilons > 1;
  if (contact != Contact::rises) return contact == Contact::covers;

  // A source that lies on one side of a wall can reach that side alone. One too thin to tell is
  // taken to face as the wall does.
  const Facet from(faces, source);
  const Facet wall(faces, met);
  const Vec3f heights = wall.heights_of(from);
  const float epsilon = max(from.triangle.epsilon(), wall.triangle.epsilon());
  const bool before = largest(heights) > epsilon;
  const bool behind = smallest(heights) < -epsilon;
  if (before && behind) return epsilons > -kRoundingEpsilons;
  return before || (!behind && is_back(met) == is_back(source));
}

}  // namespace rayface
