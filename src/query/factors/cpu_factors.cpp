#include "backend/cpu/cpu_backend.hpp"
#include "backend/logger.hpp"
#include "query/factors/hits/cpu_tally.hpp"
#include "query/factors/queries.hpp"

namespace rayface {

ViewFactors view_factors_on(CpuBackend& backend, const PreparedScene& scene,
                            const factors::Layout& layout, const ViewFactorOptions& options,
                            std::size_t block_capacity) {
  const factors::Footprint footprint = factors::predict_footprint(
      backend, scene, layout, options, fixed_rays(layout, options.rays), block_capacity);
  require_memory_for(backend, footprint, factors::kMakeItSmaller);
  return make_matrix(&backend, scene, layout, options, block_capacity);
}

ViewFactors view_factors_on_host(const PreparedScene& scene, const factors::Layout& layout,
                                 const ViewFactorOptions& options,
                                 const factors::Footprint& footprint) {
  logger()->debug("{} is too large for the card, and is put together on the host",
                  footprint.name());
  CpuBackend backend(instruction_sets().front());
  require_memory_for(backend, footprint, factors::kMakeItSmaller);
  return make_matrix(&backend, scene, layout, options, kCpuBlockCapacity);
}

namespace factors {
template Estimate estimate_by_hits(CpuBackend&, const PreparedScene&, const Layout&,
                                   const ViewFactorOptions&, std::vector<std::uint64_t>,
                                   std::size_t, ViewFactorReport&);
template FactorRows assemble(CpuBackend&, Estimate&, Correction, ViewFactorReport&);
template void fetch(CpuBackend&, FactorRows, ViewFactors&);
}  // namespace factors

template FactorPart factor_part_on(CpuBackend&, const PreparedScene&, const factors::Layout&,
                                   const ViewFactorOptions&, const FaceRange&, const FactorRound&);
template factors::FactorRows factor_rows_on(CpuBackend&, const PreparedScene&, const MatrixRequest&,
                                            ViewFactorReport&);
template std::vector<std::uint32_t> face_order(CpuBackend&, const PreparedScene&);

}  // namespace rayface
