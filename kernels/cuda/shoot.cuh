// The tracing kernel: one thread for each face and ray.
#pragma once

#include "kernels/cuda/beam.cuh"
#include "kernels/cuda/window.hpp"
#include "kernels/emit/ray_batch.hpp"
#include "kernels/emit/shoot_again.hpp"
#include "kernels/tally/count_tally.hpp"

namespace rayface {

/// Holds the kernel to 48 registers, of which it spills next to none.
#if __CUDA_ARCH__ == 750
inline constexpr int kBlocksPerProcessor = 8;  // The most that these cards hold.
#else
inline constexpr int kBlocksPerProcessor = 10;
#endif

/// Rays of a warp that end on the same side share one atomic add.
__device__ inline void tally_warp(const CountTally& tally, Side emitter, const Index<2>& item,
                                  bool counts, Side hit) {
  const unsigned alike = __match_any_sync(kWholeWarp, counts ? hit : kNoSide);
  if (counts && lane_index() == __ffs(alike) - 1) tally.add_received(hit, __popc(alike));
  const int to_backs = Warp::votes(counts && ends_on_back(hit));
  const int to_nothing = Warp::votes(counts && hit == kNoSide);
  if (lane_index() == 0) tally.add_sent(emitter, to_backs, to_nothing);
  if (counts) tally.record(item[0], item[1], hit);
}

/// Faces run along x and rays along y. `outlooks` holds one for each column of the grid.
template <Method How, Rarities Care, class Tally>
__global__ void __launch_bounds__(kRaysPerBlock, kBlocksPerProcessor)
    shoot_kernel(const Window<2> window, const __grid_constant__ RayBatch batch,
                 const Outlook* __restrict__ outlooks, const Tally tally) {
  const Index<2> item = window.item();
  const Side emitter = batch.emitter(item[0]);
  if (emitter == kNoSide) return;
  const Outlook& outlook = outlooks[blockIdx.x];
  __shared__ StagedOutlook staged;
  if constexpr (How == Method::bvh) staged.load(batch.scene.tree, outlook);
  // Threads past the last ray stay for as long as their warp has one, since they have to vote.
  if (item[1] - lane_index() >= batch.rays) return;

  const std::uint64_t number = batch.first_ray + item[1];
  const Ray<float> ray = emit<float>(batch.scene.faces, batch.samples, emitter, number);
  StackMemory<float> memory;
  Side hit = first_hits<How, Warp, Care>(batch.scene, ray, [&](const BoxRay<float>& box_ray) {
    const Beam beam = Beam::around(ray, outlook.origins, [](float x) { return warp_max(x); });
    return start_beam(beam, staged, outlook.count, box_ray, memory);
  })[0];

  // Working the item out again is cheaper than holding it in registers through the walk.
  const Index<2> again = window.item();
  if (hit == kUnsettled) {
    hit = shoot_again<How, Care>(batch.scene, batch.samples, emitter, batch.first_ray + again[1],
                                 memory);
  }
  tally_warp(tally, emitter, again, window.contains(again), hit);
}

}  // namespace rayface
