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
  Word<Real> source;
  Real direction_u, direction_v, origin_u, origin_v;
};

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
      if (share <= position) {
        first = middle;
        from = share;
      } else {
        end = middle;
        to = share;
      }
    }
    origin_u = static_cast<float>(position - from) / static_cast<float>(to - from);
  }
  const Side source = 2 * faces.slot[first] + emitter % 2;
  const Facet facet(faces, source);
  return {facet.triangle,
          facet.normal,
          source,
          to_unit(sample.direction_u),
          to_unit(sample.direction_v),
          origin_u,
          to_unit(sample.origin_v)};
}

template <class Real>
RF_INLINE Ray<Real> make_ray(const Departure<Real>& from) {
  const Triangle<Real>& triangle = from.triangle;
  const Vec3<Real> local = cosine_direction(from.direction_u, from.direction_v);
  Ray<Real> ray{{}, around_normal(local, from.normal), triangle.hair() / local.z, from.source};

  const Real radial = sqrt(from.origin_u);
  Real toward_c = radial * from.origin_v;
  Real toward_b = radial - toward_c;
  // Rounding can put an origin just past an edge, and so outside a closed mesh. Such an origin is
  // pulled toward the centre until the face test itself sees the ray come out of its triangle.
  for (float pull = 0x1p-12F;; pull *= 16) {
    const Vec3<Real> offset =
        advance((triangle.b - triangle.a) * toward_b, triangle.c - triangle.a, toward_c);
    ray.origin = triangle.a + offset;
    ray.astray = !emerges(FaceRay<Real>(ray), triangle, (ray.source | 1U) == ray.source);
    if (!any(ray.astray) || pull > 1) return ray;
    toward_b = select(ray.astray, fma(Real(1 / 3.0F) - toward_b, Real(pull), toward_b), toward_b);
    toward_c = select(ray.astray, fma(Real(1 / 3.0F) - toward_c, Real(pull), toward_c), toward_c);
  }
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
