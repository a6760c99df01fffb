#include "cuda/cuda_shooter.cuh"
#include "factors/back_ends.hpp"
#include "factors/estimate.hpp"

namespace rayface {

ViewFactors view_factors_on(CudaShooter& shooter, const Mesh& mesh, const PreparedScene& scene,
                            const ViewFactorOptions& options) {
  return factors::estimate_view_factors(shooter, mesh, scene, options, kCudaBatchCapacity);
}

}  // namespace rayface
