// The 3-D domain of the sun's kernel: emitters along x, their rays along y, and suns along z.
#pragma once

#include "kernels/emit/ray_batch.hpp"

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
  /// Suns of one group are neighbours in the sky, and their rays leave from the same points.
  std::uint32_t group;
};

struct SunBatch : RayBatch {
  const Sun* suns;
  std::uint32_t sun_count;
};

/// Where the ray numbered `first` leaves for a group of suns, or a packet from it on. Each group
/// has points of its own, so that their errors average out.
template <class Real>
RF_INLINE SurfacePoint<Real> depart_for_sun(const RayBatch& batch, Emitter emitter,
                                            std::uint32_t group, std::uint64_t first) {
  const Samples samples{batch.samples.table, batch.rays, batch.samples.seed + group};
  return depart<Real>(batch.scene.faces, batch.emitters, emitter,
                      [&](int index) {
                        // The table's best pair of numbers, by which it is also ordered, places the
                        // origin.
                        const Sample point =
                            samples.at(emitter, min(first + index, batch.rays - 1));
                        return Sample{0, 0, point.direction_u, point.direction_v};
                      })
      .from;
}

/// A ray to the sun, which is of use only if it `faces_sun`.
template <class Real>
struct SunRay {
  Real cosine;
  Ray<Real> ray;

  RF_INLINE SunRay(const SurfacePoint<Real>& from, const Sun& sun)
      : cosine(min(dot(convert<Real>(sun.toward), from.normal), Real(1))),
        ray(spawn_ray(from, convert<Real>(sun.toward), max(cosine, Real(kMinCosine)))) {}

  [[nodiscard]] RF_INLINE Mask<Real> faces_sun() const { return cosine >= kMinCosine; }
};

}  // namespace rayface
