// The kernel for rays that have nothing in common: one thread for each.
#pragma once

#include "kernels/cast/jobs.hpp"
#include "kernels/cuda/warp.cuh"
#include "kernels/cuda/window.hpp"

namespace rayface {

template <Method How, Job J>
__global__ void __launch_bounds__(kRaysPerBlock, 8)
    cast_kernel(const Window<1> window, const __grid_constant__ SceneView scene,
                const __grid_constant__ J job) {
  const Index<1> item = window.item();
  if (window.contains(item)) cast_ray<How, Warp>(scene, job, item[0]);
}

}  // namespace rayface
