#include "cpu/cpu_shooter.hpp"
#include "factors/cpu_tally.hpp"
#include "factors/queries.hpp"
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

template FactorPart factor_part_on(CpuShooter&, const PreparedScene&, const factors::Layout&,
                                   const ViewFactorOptions&, const FaceRange&, const FactorRound&);
template factors::FactorRows factor_rows_on(CpuShooter&, const PreparedScene&, const Survey&,
                                            ViewFactorReport&);
template std::vector<std::uint32_t> face_order(CpuShooter&, const PreparedScene&);

}  // namespace rayface
