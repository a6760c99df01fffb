#include "cuda/cuda_shooter.cuh"
#include "factors/back_ends.hpp"
#include "factors/estimate.hpp"

namespace rayface {

ViewFactors view_factors_on(CudaShooter& shooter, const Mesh& mesh, const PreparedScene& scene,
                            const ViewFactorOptions& options) {
  return factors::estimate_view_factors(shooter, mesh, scene, options, kCudaBatchCapacity);
}

factors::FactorRows factor_rows_on(CudaShooter& shooter, const PreparedScene& scene,
                                   const Survey& survey, ViewFactorReport& report) {
  return factors::estimate_factor_rows(shooter, scene, survey, kCudaBatchCapacity, report);
}

std::vector<std::uint32_t> face_order(CudaShooter& shooter, const PreparedScene& scene) {
  return download(shooter, scene.order);
}

}  // namespace rayface
