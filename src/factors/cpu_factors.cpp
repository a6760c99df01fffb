#include "cpu/cpu_shooter.hpp"
#include "factors/back_ends.hpp"
#include "factors/cpu_tally.hpp"
#include "factors/estimate.hpp"

namespace rayface {

ViewFactors view_factors_on(CpuShooter& shooter, const Mesh& mesh, const PreparedScene& scene,
                            const ViewFactorOptions& options, std::size_t batch_capacity) {
  return factors::estimate_view_factors(shooter, mesh, scene, options, batch_capacity);
}

factors::FactorRows factor_rows_on(CpuShooter& shooter, const PreparedScene& scene,
                                   const Survey& survey, ViewFactorReport& report) {
  return factors::estimate_factor_rows(shooter, scene, survey, kCpuBatchCapacity, report);
}

std::vector<std::uint32_t> face_order(CpuShooter& shooter, const PreparedScene& scene) {
  return download(shooter, scene.order);
}

}  // namespace rayface
