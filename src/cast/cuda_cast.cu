#include "cast/cast_rays.hpp"
#include "cast/shoot_through.hpp"
#include "cuda/callers_memory.hpp"
#include "cuda/cuda_shooter.cuh"
#include "kernels/cuda/cast.cuh"

namespace rayface {

template <class Job>
void CudaShooter::run_job(const SceneView& view, Method method, std::uint64_t rays, const Job& job,
                          const VolleyProgress& progress) {
  const Kernel kernel{"cast", method == Method::bvh ? cast_kernel<Method::bvh, Job>
                                                    : cast_kernel<Method::brute, Job>};
  const auto enqueue = [&](const Launch<1>& now) { launch(kernel, now, view, job); };
  trace(kernel, {rays}, Block{kRaysPerBlock}, relative_ray_cost(view.faces.pair_count, method),
        enqueue, progress);
}

void shoot_through(CudaShooter& shooter, const PreparedScene& scene, const Volley& volley,
                   const CountTally& tally, std::uint64_t* hit_front,
                   const VolleyProgress& progress) {
  tally_through(shooter, scene, volley, tally, hit_front, progress);
}

template LaunchStats cast_first_into(CudaShooter&, const Casting&, const HitColumns&);
template Hits cast_first(CudaShooter&, const Casting&);
template Occlusion cast_any(CudaShooter&, const Casting&);
template Crossings cast_through(CudaShooter&, const Casting&);
template RayCounts count_cast(CudaShooter&, const Casting&, HitMode);

}  // namespace rayface
