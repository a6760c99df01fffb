#pragma once

#include "kernels/cast/shot.hpp"
#include "kernels/emit/ray_batch.hpp"
#include "kernels/trace/first_hit.hpp"

namespace rayface {

/// A ray batch's rays as a ray source, one emitter after another, from the ray numbered `first` on.
struct EmittedRays {
  RayBatch batch;
  std::uint64_t first;

  [[nodiscard]] EmittedRays after(std::uint64_t count) const { return {batch, first + count}; }

  [[nodiscard]] RF_INLINE Side emitter(std::uint64_t i) const {
    return batch.emitter((first + i) / batch.rays);
  }

  /// Among the rays of its emitter.
  [[nodiscard]] RF_INLINE std::uint64_t number(std::uint64_t i) const {
    return batch.first_ray + (first + i) % batch.rays;
  }

  [[nodiscard]] RF_INLINE Shot aim(const Faces& faces, std::uint64_t i) const {
    const Side from = emitter(i);
    if (from == kNoSide) return Shot::none();
    return {emit<float>(faces, batch.samples, from, number(i))};
  }

  static RF_INLINE bool meets(const Faces& faces, const Shot& shot,
                              const Crossing<float>& crossing) {
    const Ray<float>& ray = shot.ray;
    return !is_contact(crossing.distance, crossing.depth, ray.lead) ||
           contact_blocks(faces, ray.source, crossing.side, crossing.distance / ray.lead - 1);
  }
};

}  // namespace rayface
