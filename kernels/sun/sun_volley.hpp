// The 3-D domain of the sun's kernel: emitters along x, their rays along y, and suns along z.
#pragma once

#include "kernels/emit/volley.hpp"

namespace rayface {

/// A direction in which the sun is up. Its worth is in fixed point, so that sums are exact.
struct alignas(16) Sun {
  /// Of unit length.
  Vec3f toward;
  /// What a lit ray adds to the exposure, at a cosine of 1.
  float gain;
  /// What a lit ray adds to the hours.
  std::uint64_t ticks;
  /// Among all the caller's directions.
  std::uint32_t number;
};

struct SunVolley : Volley {
  const Sun* suns;
  std::uint32_t sun_count;
};

/// Where rays leave for the sun, which may be behind them.
template <class Real>
struct SunDeparture {
  Departure<Real> from;
  Vec3<Real> toward;
  Real cosine;

  /// The ray numbered `first`, or a packet from it on. Each sun has origins of its own, so that
  /// their errors average out.
  RF_INLINE SunDeparture(const Volley& volley, Side emitter, const Sun& sun, std::uint64_t first)
      : from(gather<Departure, Real>([&](int index) {
          const Samples samples{volley.samples.table, volley.rays,
                                volley.samples.seed + sun.number};
          // The table's best pair of numbers, by which it is also ordered, places the origin.
          const Sample point = samples.at(emitter, min(first + index, volley.rays - 1));
          return depart(volley.scene.faces, emitter, {0, 0, point.direction_u, point.direction_v});
        })),
        toward(convert<Real>(sun.toward)),
        cosine(min(dot(toward, from.normal), Real(1))) {}

  [[nodiscard]] RF_INLINE Mask<Real> faces_sun() const { return cosine >= kMinClimb; }

  [[nodiscard]] RF_INLINE Ray<Real> ray() const {
    return make_ray(from, toward, max(cosine, Real(kMinClimb)));
  }
};

}  // namespace rayface
