#include "cpu/cpu_shooter.hpp"
#include "factors/back_ends.hpp"
#include "factors/cpu_tally.hpp"
#include "factors/estimate.hpp"

namespace rayface {

ViewFactors view_factors_on(CpuShooter& shooter, const Mesh& mesh, const PreparedScene& scene,
                            const ViewFactorOptions& options, std::size_t batch_capacity) {
  return factors::estimate_view_factors(shooter, mesh, scene, options, batch_capacity);
}

}  // namespace rayface
