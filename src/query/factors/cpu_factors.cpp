#include "backend/cpu/cpu_backend.hpp"
#include "backend/logger.hpp"
#include "query/factors/cpu_tally.hpp"
#include "query/factors/queries.hpp"

namespace rayface {

ViewFactors view_factors_on(CpuBackend& backend, const PreparedScene& scene,
                            const factors::Layout& layout, const ViewFactorOptions& options,
                            std::size_t batch_capacity) {
  const factors::Footprint footprint = factors::judge_footprint(
      backend, scene, layout, options, fixed_rays(layout, options.rays), batch_capacity);
  require_room(backend, footprint, factors::kMakeItSmaller);
  return estimate_view_factors(backend, scene, layout, options, batch_capacity);
}

ViewFactors view_factors_on_host(const PreparedScene& scene, const factors::Layout& layout,
                                 const ViewFactorOptions& options,
                                 const factors::Footprint& footprint) {
  logger()->debug("{} is too large for the card, and is put together on the host",
                  footprint.name());
  CpuBackend backend(instruction_sets().front());
  require_room(backend, footprint, factors::kMakeItSmaller);
  return estimate_view_factors(backend, scene, layout, options, kCpuBatchCapacity);
}

template FactorPart factor_part_on(CpuBackend&, const PreparedScene&, const factors::Layout&,
                                   const ViewFactorOptions&, const FaceRange&, const FactorRound&);
template factors::FactorRows factor_rows_on(CpuBackend&, const PreparedScene&, const Survey&,
                                            ViewFactorReport&);
template std::vector<std::uint32_t> face_order(CpuBackend&, const PreparedScene&);

}  // namespace rayface
