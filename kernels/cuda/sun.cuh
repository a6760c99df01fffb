// The sun's kernel: one thread for each face, ray and direction.
#pragma once

#include "kernels/cuda/warp.cuh"
#include "kernels/cuda/window.hpp"
#include "kernels/sun/shadow.hpp"
#include "kernels/tally/sun_tally.hpp"

namespace rayface {

__device__ inline std::uint64_t warp_sum(std::uint64_t value) {
  for (int step = 1; step < kWarpSize; step *= 2) value += __shfl_xor_sync(kWholeWarp, value, step);
  return value;
}

/// Blocks are one thread wide and hold whole warps, so a warp has one emitter.
template <Method How>
__global__ void __launch_bounds__(kRaysPerBlock, 8)
    sun_kernel(const Window<3> window, const __grid_constant__ SunBatch batch,
               const SunTally tally) {
  const Index<3> item = window.item();
  const Emitter emitter = batch.emitter(item[0]);
  if (emitter == Emitter::none) return;
  // Threads past the last sun or ray stay for as long as their warp has work, since they vote.
  const Sun& sun = batch.suns[min<std::uint64_t>(item[2], batch.sun_count - 1)];
  const SunRay<float> to_sun(depart_for_sun<float>(batch, emitter, sun.group, item[1]), sun);
  const bool traced = window.contains(item) && to_sun.faces_sun();
  SunSums sums{.traced = static_cast<std::uint64_t>(Warp::votes(traced))};
  if (sums.traced == 0) return;

  const Ray<float>& ray = to_sun.ray;
  StackMemory<float> memory;
  const auto start = from_root(batch.scene.tree.root, memory);
  const Shadow<float> shadow = find_shadow<How, Warp>(batch.scene, ray, traced, start);

  if (shadow.lit != 0 || (shadow.unclear != 0 && is_lit_after_all(batch, emitter, sun, item[1]))) {
    sums.add_lit(sun, to_sun.cosine);
    tally.record_lit(item[0], sun, to_sun.cosine);
  }
  sums = {sums.traced, warp_sum(sums.ticks), warp_sum(sums.exposure)};
  if ((threadIdx.z * blockDim.y + threadIdx.y) % kWarpSize == 0) tally.add(item[0], sums);
}

}  // namespace rayface
