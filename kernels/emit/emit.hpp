// Makes the rays that a face shoots.
#pragma once

#include "kernels/emit/hemisphere.hpp"
#include "kernels/emit/samples.hpp"
#include "kernels/trace/contact.hpp"
#include "kernels/trace/face_test.hpp"

namespace rayface {

/// The triangle that a ray leaves, and its four numbers between 0 and 1.
template <class Real>
struct Departure {
  Triangle<Real> triangle;
  Vec3<Real> normal;
  /// As TrianglePair has it.
  Real thickness;
  Word<Real> source;
  Real direction_u, direction_v, origin_u, origin_v;
};

/// A choice without a branch, which the CPU would guess wrongly half the time.
RF_INLINE std::uint32_t blend(bool condition, std::uint32_t if_true, std::uint32_t if_false) {
  return if_false ^ ((if_true ^ if_false) & (0U - static_cast<std::uint32_t>(condition)));
}

/// Picks one of the emitter's triangles by area. What is left of `origin_u` places the ray in it.
RF_INLINE Departure<float> depart(const Faces& faces, Side emitter, const Sample& sample) {
  std::uint32_t first = faces.first_triangle[emitter / 2];
  std::uint32_t end = faces.first_triangle[emitter / 2 + 1];
  float origin_u = to_unit(sample.origin_u);
  if (end - first > 1) {
    std::uint32_t from = 0;
    std::uint32_t to = ~0U;
    const std::uint32_t position = min(sample.origin_u, to - 1);
    while (end - first > 1) {
      const std::uint32_t middle = (first + end) / 2;
      const std::uint32_t share = faces.area_before[middle];
      const bool later = share <= position;
      first = blend(later, middle, first);
      from = blend(later, share, from);
      end = blend(later, end, middle);
      to = blend(later, to, share);
    }
    origin_u = static_cast<float>(position - from) / static_cast<float>(to - from);
  }
  const Side source = 2 * faces.slot[first] + emitter % 2;
  const Facet facet(faces, source);
  return {facet.triangle,
          facet.normal,
          faces.pairs[source / 4].thickness[source / 2 % 2],
          source,
          to_unit(sample.direction_u),
          to_unit(sample.direction_v),
          origin_u,
          to_unit(sample.origin_v)};
}

/// Whether rounding, which moves an origin by less than a quarter epsilon, could take the ray past
/// an edge. `least_weight` is the least of the origin's barycentric coordinates.
template <class Real>
RF_INLINE Mask<Real> is_near_edge(const Departure<Real>& from, Real least_weight, Real lead) {
  const Triangle<Real>& t = from.triangle;
  const Real edge_bound = largest(upper(abs(t.b - t.a), abs(t.c - t.a))) * 3.5F;
  return least_weight * from.thickness <= edge_bound * t.epsilon() * (lead * 0.25F);
}

/// The ray in a given direction. `climb` is its cosine to the normal, and at least kMinCosine.
template <class Real>
RF_INLINE Ray<Real> make_ray(const Departure<Real>& from, const Vec3<Real>& direction, Real climb) {
  const Triangle<Real>& triangle = from.triangle;
  Ray<Real> ray{{}, direction, triangle.epsilon() / climb, from.source};

  const Real radial = sqrt(from.origin_u);
  Real toward_c = radial * from.origin_v;
  Real toward_b = radial - toward_c;
  const auto place_origin = [&] {
    ray.origin = triangle.a +
                 advance((triangle.b - triangle.a) * toward_b, triangle.c - triangle.a, toward_c);
  };
  place_origin();
  const Mask<Real> near_edge =
      is_near_edge(from, min(min(toward_b, toward_c), 1.0F - radial), ray.lead);
  if (!any(near_edge)) return ray;

  // An origin past an edge may be outside a closed mesh. It is pulled toward the centre until the
  // face test itself sees the ray come out of its triangle.
  for (float pull = 0x1p-12F;; pull *= 16) {
    ray.astray =
        near_edge && !emerges(FaceRay<Real>(ray), triangle, (ray.source | 1U) == ray.source);
    if (!any(ray.astray) || pull > 1) return ray;
    toward_b = select(ray.astray, fma(Real(1 / 3.0F) - toward_b, Real(pull), toward_b), toward_b);
    toward_c = select(ray.astray, fma(Real(1 / 3.0F) - toward_c, Real(pull), toward_c), toward_c);
    place_origin();
  }
}

/// The ray in the departure's own, cosine-weighted direction.
template <class Real>
RF_INLINE Ray<Real> make_ray(const Departure<Real>& from) {
  const Vec3<Real> local = cosine_direction(from.direction_u, from.direction_v);
  return make_ray(from, around_normal(local, from.normal), local.z);
}

/// The ray numbered `first`, or a packet from it on. Numbers past the last ray repeat that one.
template <class Real>
RF_INLINE Ray<Real> emit(const Faces& faces, const Samples& samples, Side emitter,
                         std::uint64_t first) {
  return make_ray(gather<Departure, Real>([&](int index) {
    return depart(faces, emitter, samples.at(emitter, min(first + index, samples.rays - 1)));
  }));
}

}  // namespace rayface
