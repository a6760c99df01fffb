#include "backend/cuda/cuda_backend.cuh"
#include "query/factors/queries.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

/// The card is the host's one worker, and holds only a row block at a time.
ViewFactors by_way_of_host(CudaBackend& backend, const PreparedScene& scene,
                           const factors::Layout& layout, const ViewFactorOptions& options,
                           const factors::Footprint& footprint) {
  std::uint64_t rays_before = 0;
  ViewFactorOptions on_card = options;
  on_card.progress = [&](std::uint64_t done, std::uint64_t total) {
    if (options.progress) options.progress(rays_before + done, rays_before + total);
  };
  ViewFactorOptions on_host = options;
  on_host.workers = [&](const FactorRound& round) {
    std::vector<FactorPart> parts;
    parts.push_back(factor_part_on(backend, scene, layout, on_card, {}, round));
    rays_before = std::reduce(round.rays.begin(), round.rays.end(), rays_before);
    return parts;
  };
  ViewFactors matrix = view_factors_on_host(scene, layout, on_host, footprint);
  matrix.report.launch_stats = backend.launch_stats();
  return matrix;
}

}  // namespace

ViewFactors view_factors_on(CudaBackend& backend, const PreparedScene& scene,
                            const factors::Layout& layout, const ViewFactorOptions& options) {
  const factors::Footprint footprint = factors::predict_footprint(
      backend, scene, layout, options, fixed_rays(layout, options.rays), kCudaBlockCapacity);
  const auto on_card = [&] {
    factors::require_indexable(footprint.entries, footprint.rows);
    require_host_memory(footprint.result_bytes(), footprint.name(), factors::kMakeItSmaller);
    return make_matrix(&backend, scene, layout, options, kCudaBlockCapacity);
  };
  if (options.workers) {
    // The caller's workers cannot be asked to start again, so the card must have memory to spare.
    const bool fits = 2 * footprint.working_bytes() < backend.memory_left();
    return fits ? on_card() : view_factors_on_host(scene, layout, options, footprint);
  }
  try {
    // The footprint is rough and the card is far faster, so it gets the benefit of the doubt.
    const std::uint64_t least_bytes = footprint.working_bytes() / 4 * 3;
    if (least_bytes < kSmallNeed || least_bytes < backend.memory_left()) return on_card();
  } catch (const DeviceMemoryError&) {
    // What it took is free again.
  }
  return by_way_of_host(backend, scene, layout, options, footprint);
}

namespace factors {
template Estimate estimate_by_hits(CudaBackend&, const PreparedScene&, const Layout&,
                                   const ViewFactorOptions&, std::vector<std::uint64_t>,
                                   std::size_t, ViewFactorReport&);
template FactorRows assemble(CudaBackend&, Estimate&, Correction, ViewFactorReport&);
template void fetch(CudaBackend&, FactorRows, ViewFactors&);
}  // namespace factors

template FactorPart factor_part_on(CudaBackend&, const PreparedScene&, const factors::Layout&,
                                   const ViewFactorOptions&, const FaceRange&, const FactorRound&);
template factors::FactorRows factor_rows_on(CudaBackend&, const PreparedScene&,
                                            const MatrixRequest&, ViewFactorReport&);
template std::vector<std::uint32_t> face_order(CudaBackend&, const PreparedScene&);

}  // namespace rayface
