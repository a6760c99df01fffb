// The tracing kernel: one thread for each face and ray.
#pragma once

#include "kernels/cuda/beam.cuh"
#include "kernels/cuda/settle.cuh"
#include "kernels/trace/closest_hit.hpp"

namespace rayface {

/// Holds the kernel to 48 registers, of which it spills next to none.
#if __CUDA_ARCH__ == 750
inline constexpr int kBlocksPerProcessor = 8;  // The most that these cards hold.
#else
inline constexpr int kBlocksPerProcessor = 10;
#endif

/// Faces run along x and rays along y. `entry_nodes` holds those of each column of the grid.
template <Method How, WarpTally Tally>
__global__ void __launch_bounds__(kRaysPerBlock, kBlocksPerProcessor)
    shoot_kernel(const Window<2> window, const __grid_constant__ RayBatch batch,
                 const EntryNodes* __restrict__ entry_nodes, const RayQueue queue,
                 const LeftOver left_over, const Tally tally) {
  const Index<2> item = window.item();
  const Emitter emitter = batch.emitter(item[0]);
  if (emitter == Emitter::none) return;
  const EntryNodes& entry = entry_nodes[blockIdx.x];
  __shared__ StagedEntryNodes staged;
  if constexpr (How == Method::bvh) staged.load(batch.scene.tree, entry);
  // Threads past the last ray stay for as long as their warp has one, since they have to vote.
  if (item[1] - lane_index() >= batch.rays) return;

  const Ray<float> ray = batch.emit<float>(emitter, batch.first_ray + item[1]);
  StackMemory<float> memory;
  const auto start = [&](const BoxRay<float>& box_ray) {
    const Beam beam = Beam::around(ray, entry.origins, [](float x) { return warp_max(x); });
    return start_beam(beam, staged, entry.count, box_ray, memory);
  };
  TieCandidates candidates;
  const Findings found =
      search_closest<How, Warp>(batch.scene, ray, start, &candidates).findings(0);

  // Working the item out again is cheaper than holding it in registers through the walk.
  const Index<2> own = window.item();
  const bool clear = is_clear(found);
  if (!clear && window.contains(own) && !queue.push(own, found, candidates)) [[unlikely]] {
    left_over.mark();
  }
  tally_warp(tally, batch,
             {emitter, own, clear && window.contains(own),
              Hit::at(batch.scene.faces, ray, found.nearest).side});
}

}  // namespace rayface
