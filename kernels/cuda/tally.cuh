// How a warp adds its hits to each tally. Rays that end alike share one atomic add.
#pragma once

#include "kernels/cuda/warp.cuh"
#include "kernels/cuda/window.hpp"
#include "kernels/emit/ray_batch.hpp"
#include "kernels/tally/count_tally.hpp"
#include "kernels/tally/factor_tally.hpp"
#include "kernels/tally/sky_tally.hpp"

namespace rayface {

/// One thread's ray: its place in the batch, and the side on which it ended.
struct TracedRay {
  Emitter emitter;
  Index<2> item;
  /// False for a thread past the last ray.
  bool counts;
  Side hit;
};

/// What records the hits of a batch on the GPU. All threads of a warp call it at once.
template <class T>
concept WarpTally = requires(const T tally, const RayBatch batch, const TracedRay ray) {
  tally_warp(tally, batch, ray);
};

/// Calls `add(rays)` in one thread for each distinct `value` among the threads that take part.
template <class Add>
__device__ inline void once_for_each_value(bool takes_part, std::uint32_t value, Add add) {
  const unsigned members = ballot(takes_part);
  if (!takes_part) return;
  const unsigned alike = __match_any_sync(members, value);
  if (lane_index() == __ffs(alike) - 1) add(__popc(alike));
}

__device__ inline void tally_warp(const CountTally& tally, const RayBatch& /*batch*/,
                                  const TracedRay& ray) {
  once_for_each_value(ray.counts, ordinal(ray.hit),
                      [&](int rays) { tally.add_received(ray.hit, rays); });
  const int to_backs = Warp::votes(ray.counts && ends_on_back(ray.hit));
  const int to_nothing = Warp::votes(ray.counts && ray.hit == Side::none);
  if (lane_index() == 0) tally.add_sent(ray.emitter, to_backs, to_nothing);
  if (ray.counts) tally.record(ray.item[0], ray.item[1], ray.hit);
}

__device__ inline void tally_warp(const FactorTally& tally, const RayBatch& /*batch*/,
                                  const TracedRay& ray) {
  const std::uint32_t column = tally.column(ray.hit);
  if (tally.keys == nullptr) {
    once_for_each_value(ray.counts, column,
                        [&](int rays) { tally.add_to_cell(ray.item[0], column, rays); });
  } else if (ray.counts) {
    tally.note_key(ray.item[0], ray.item[1], column);
  }
  once_for_each_value(ray.counts && tally.is_stray(ray.hit, column), ordinal(ray.hit),
                      [&](int rays) { tally.add_strays(ray.hit, rays); });
}

/// Making an escaped ray anew is cheaper than keeping all rays.
__device__ inline void tally_warp(const SkyTally& tally, const RayBatch& batch,
                                  const TracedRay& ray) {
  const bool escaped = ray.counts && ray.hit == Side::none;
  const std::uint32_t bin =
      escaped ? tally.bin_of(batch.emit<float>(ray.emitter, ray.item[1]).direction) : 0;
  once_for_each_value(escaped, bin, [&](int rays) { tally.add(ray.item[0], bin, rays); });
}

}  // namespace rayface
