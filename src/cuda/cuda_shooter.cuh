#pragma once

#include "cuda/cuda_executor.cuh"
#include "query/volleys.hpp"

namespace rayface {

/// Traces volleys on the GPU.
class CudaShooter : public CudaExecutor {
 public:
  using CudaExecutor::CudaExecutor;

  /// Instantiated in cuda_shooter.cu for each tally.
  template <class Tally>
  void shoot(const Volley& volley, Method method, const Tally& tally,
             const VolleyProgress& progress);

  [[nodiscard]] LaunchStats launch_stats() const { return stats_; }

 private:
  LaunchStats stats_;
};

}  // namespace rayface
