#include <algorithm>
#include <bit>

#include "backend/cuda/cuda_backend.cuh"
#include "kernels/cuda/sun.cuh"
#include "query/sun/gather_light.hpp"

namespace rayface {
namespace {

/// A warp takes the rays of as few suns as fill it. No card has more than 64 threads along z.
Block block_for(const SunBatch& batch) {
  const auto rays = static_cast<unsigned>(std::clamp<std::uint64_t>(batch.rays, 2, kWarpSize));
  const unsigned suns =
      std::min(kRaysPerBlock / std::bit_ceil(rays), std::bit_ceil(batch.sun_count));
  return {1, kRaysPerBlock / suns, suns};
}

}  // namespace

void trace_sun(CudaBackend& backend, const SunBatch& batch, Method method, const SunTally& tally,
               const ShareDone& progress) {
  const Kernel kernel{"sun",
                      method == Method::bvh ? sun_kernel<Method::bvh> : sun_kernel<Method::brute>};
  const auto enqueue = [&](const Launch<3>& now) { backend.launch(kernel, now, batch, tally); };
  backend.trace(kernel, {batch.rows, batch.rays, batch.sun_count}, block_for(batch),
                relative_ray_cost(batch.scene.faces.pair_count, method), enqueue, progress);
}

void trace_sky(CudaBackend& backend, const RayBatch& batch, Method method, const SkyTally& tally,
               const ShareDone& progress) {
  backend.shoot(batch, method, tally, progress);
}

template Sunlight gather_light(CudaBackend&, const PreparedScene&, const Emitters&, const SunJob&);

}  // namespace rayface
