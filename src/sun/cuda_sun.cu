#include <algorithm>
#include <bit>

#include "cuda/cuda_shooter.cuh"
#include "kernels/cuda/sun.cuh"
#include "sun/gather_light.hpp"

namespace rayface {
namespace {

/// A warp takes the rays of as few suns as fill it. No card has more than 64 threads along z.
Block block_for(const SunVolley& volley) {
  const auto rays = static_cast<unsigned>(std::clamp<std::uint64_t>(volley.rays, 2, kWarpSize));
  const unsigned suns =
      std::min(kRaysPerBlock / std::bit_ceil(rays), std::bit_ceil(volley.sun_count));
  return {1, kRaysPerBlock / suns, suns};
}

}  // namespace

void trace_sun(CudaShooter& shooter, const SunVolley& volley, Method method, const SunTally& tally,
               const VolleyProgress& progress) {
  const Kernel kernel{"sun",
                      method == Method::bvh ? sun_kernel<Method::bvh> : sun_kernel<Method::brute>};
  const auto enqueue = [&](const Launch<3>& now) { shooter.launch(kernel, now, volley, tally); };
  shooter.trace(kernel, {volley.emitters, volley.rays, volley.sun_count}, block_for(volley),
                relative_ray_cost(volley.scene.faces.pair_count, method), enqueue, progress);
}

void trace_sky(CudaShooter& shooter, const Volley& volley, Method method, const SkyTally& tally,
               const VolleyProgress& progress) {
  shooter.shoot(volley, method, tally, progress);
}

template Sunlight gather_light(CudaShooter&, const PreparedScene&, const SunJob&);

}  // namespace rayface
