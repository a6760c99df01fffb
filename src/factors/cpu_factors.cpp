
#include "cpu/cpu_shooter.hpp"
#include "factors/back_ends.hpp"
#include "factors/cpu_tally.hpp"
#include "factors/estimate.hpp"
#include "log/logger.hpp"

namespace rayface {

ViewFactors view_factors_on(CpuShooter& shooter, const PreparedScene& scene,
                            const factors::Layout& layout, const ViewFactorOptions& options,
                            std::size_t batch_capacity) {
  const factors::Footprint footprint = factors::judge_footprint(
      shooter, scene, layout, options, fixed_rays(layout, options.rays), batch_capacity);
  require_room(shooter, footprint, factors::kMakeItSmaller);
  return estimate_view_factors(shooter, scene, layout, options, batch_capacity);
}

ViewFactors view_factors_on_host(const PreparedScene& scene, const factors::Layout& layout,
                                 const ViewFactorOptions& options,
                                 const factors::Footprint& footprint) {
  logger()->debug("{} is too large for the card, and is put together on the host",
                  footprint.name());
  CpuShooter shooter(instruction_sets().front());
  require_room(shooter, footprint, factors::kMakeItSmaller);
  return estimate_view_factors(shooter, scene, layout, options, kCpuBatchCapacity);
}

FactorPart factor_part_on(CpuShooter& shooter, const PreparedScene& scene,
                          const factors::Layout& layout, const ViewFactorOptions& options,
                          const FaceRange& faces, const FactorRound& round) {
  return factors::RowShooter(shooter, scene, layout, options, kCpuBatchCapacity)
      .shoot_part(round.rays, round.number, faces);
}

factors::FactorRows factor_rows_on(CpuShooter& shooter, const PreparedScene& scene,
                                   const Survey& survey, ViewFactorReport& report) {
  return factors::estimate_factor_rows(shooter, scene, survey, kCpuBatchCapacity, report);
}

std::vector<std::uint32_t> face_order(CpuShooter& shooter, const PreparedScene& scene) {
  return download(shooter, scene.order);
}

}  // namespace rayface
