#include "backend/cuda/callers_memory.hpp"
#include "backend/cuda/cuda_backend.cuh"
#include "kernels/cuda/cast.cuh"
#include "query/cast/cast_rays.hpp"

namespace rayface {

template <Job J>
void CudaBackend::run_job(const SceneView& view, Method method, std::uint64_t rays, const J& job,
                          const ShareDone& progress) {
  const Kernel kernel{
      "cast", method == Method::bvh ? cast_kernel<Method::bvh, J> : cast_kernel<Method::brute, J>};
  const auto enqueue = [&](const Launch<1>& now) { launch(kernel, now, view, job); };
  trace(kernel, {rays}, Block{kRaysPerBlock}, relative_ray_cost(view.faces.pair_count, method),
        enqueue, progress);
}

// For `count`.
template void CudaBackend::run_job(const SceneView&, Method, std::uint64_t,
                                   const AllHitsJob<EmittedRays>&, const ShareDone&);

template LaunchStats cast_first_into(CudaBackend&, const Casting&, const HitColumns&);
template Hits cast_first(CudaBackend&, const Casting&);
template Occlusion cast_any(CudaBackend&, const Casting&);
template Crossings cast_through(CudaBackend&, const Casting&);
template RayCounts count_cast(CudaBackend&, const Casting&, HitMode);

}  // namespace rayface
