// A query is a template on its back end, compiled for the CPU in a .cpp file and for the GPU in a
// .cu file.
#pragma once

#include <functional>
#include <variant>

#include "backend/executor.hpp"
#include "kernels/cast/jobs.hpp"
#include "kernels/tally/count_tally.hpp"
#include "rayface/error.hpp"
#include "rayface/query.hpp"

namespace rayface {

/// Told the share of a batch of rays that is done.
using ShareDone = std::function<void(double)>;

/// An executor that can also trace rays.
template <class B>
concept TracingBackend = Executor<B> &&
    requires(B backend, const RayBatch batch, Method method, const CountTally tally,
             std::uint64_t rays, const AnyHitJob job, const ShareDone progress) {
  // Traces emitted rays to their closest hits, for a RunTally on the CPU or a WarpTally on the GPU.
  backend.shoot(batch, method, tally, progress);
  // Does any Job for so many rays.
  backend.run_job(batch.scene, method, rays, job, progress);
  // Of all that it has traced.
  { backend.launch_stats() } -> std::same_as<LaunchStats>;
};

class CpuBackend;
/// Only .cu files see its definition, so the templates that other files call are not constrained.
class CudaBackend;
struct PreparedScene;

#ifdef RAYFACE_WITH_CUDA
using AnyBackend = std::variant<CpuBackend*, CudaBackend*>;
#else
using AnyBackend = std::variant<CpuBackend*>;
#endif

/// There is no card to be seen, as on most machines, rather than one that fails.
class NoCardError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// What a ray costs against one through a tree, roughly: the first launch is sized by it.
inline std::uint64_t relative_ray_cost(std::uint64_t pairs, Method method) {
  constexpr std::uint64_t kPairsPerTreeWalk = 16;
  return method == Method::brute ? 1 + pairs / kPairsPerTreeWalk : 1;
}

}  // namespace rayface
