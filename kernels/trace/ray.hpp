#pragma once

#include <cfloat>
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
  Real offset;
  /// The ordinal of the TriangleSide that the ray leaves, which is none for the caller's own.
  Word<Real> source;
  /// Of the origin, in the source.
  Barycentric<Real> place{};
  /// The source is too thin for float to put the origin inside it.
  Mask<Real> degenerate{false};

  [[nodiscard]] RF_INLINE Vec3<Real> start() const { return advance(origin, direction, -offset); }

  [[nodiscard]] RF_INLINE TriangleSide source_of_ray(int i = 0) const {
    return TriangleSide{lane(source, i)};
  }

  [[nodiscard]] RF_INLINE Ray<float> of_ray(int i) const {
    return {lane(origin, i),
            lane(direction, i),
            lane(offset, i),
            lane(source, i),
            {lane(place.b, i), lane(place.c, i)},
            lane_of(degenerate, i)};
  }
};

/// One ray, and which of its crossings count. Distances are in the frame.
struct RayQuery {
  /// A limit within which nothing lies.
  static constexpr float kNowhere = -1;

  Ray<float> ray;
  float limit = FLT_MAX;

  /// Whether its origin is known not to be buried.
  bool from_open = false;

  // For the caller's own rays.
  /// Where it ends, if it is a segment.
  float end = kInfinity;
  /// How far its origin has been moved along it.
  float head_start = 0;
  bool fronts_only = false;

  static RF_INLINE RayQuery none() {
    return {{{}, {0, 0, 1}, 0, ordinal(TriangleSide::none)}, kNowhere};
  }

  [[nodiscard]] RF_INLINE bool leaves_a_face() const {
    return ray.source_of_ray() != TriangleSide::none;
  }
};

}  // namespace rayface
