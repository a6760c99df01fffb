#pragma once

#include <algorithm>

#include "backend/backend.hpp"
#include "backend/cuda/cuda_executor.cuh"
#include "backend/pace.hpp"

namespace rayface {

/// Traces rays on the GPU.
class CudaBackend : public CudaExecutor {
 public:
  using CudaExecutor::CudaExecutor;

  /// Instantiated in cuda_backend.cu for each WarpTally.
  template <class Tally>
  void shoot(const RayBatch& batch, Method method, const Tally& tally, const ShareDone& progress);

  /// Defined in query/cast/cuda_cast.cu, beside the jobs that it is given.
  template <Job J>
  void run_job(const SceneView& view, Method method, std::uint64_t rays, const J& job,
               const ShareDone& progress);

  /// Covers a domain with short launches of a kernel that traces a ray in each thread.
  /// `enqueue(Launch)` makes each launch, and `ray_cost` is as `relative_ray_cost` gives it.
  template <int Rank, class... Parameters, class Enqueue>
  void trace(const Kernel<Rank, Parameters...>& kernel, std::type_identity_t<Index<Rank>> domain,
             Block block, std::uint64_t ray_cost, Enqueue enqueue, const ShareDone& progress,
             std::uint64_t most_rays = UINT64_MAX) {
    const auto run_launch = [&](const Launch<Rank>& now) {
      enqueue(now);
      synchronize();
      ++stats_.launches;
      stats_.max_grid = {std::max(stats_.max_grid[0], now.grid.x),
                         std::max(stats_.max_grid[1], now.grid.y), 1};
    };
    // A multiprocessor traces this many rays through a tree in 3 ms, or in 0.1 s in a tangle.
    constexpr std::uint64_t kFirstRays = 1U << 17;
    const auto processors = static_cast<std::uint64_t>(device().multiprocessors);
    const Pace pace{processors * kFirstRays / block.threads() / ray_cost, processors,
                    most_rays / block.threads()};
    run_paced(plan(kernel, domain, block), pace, run_launch, progress);
  }

  [[nodiscard]] LaunchStats launch_stats() const { return stats_; }

 private:
  LaunchStats stats_;
};

static_assert(TracingBackend<CudaBackend>);

}  // namespace rayface
