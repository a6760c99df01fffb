// The templates of back_ends.hpp. Each back end instantiates them once.
#pragma once

#include "query/factors/assembly/assemble.hpp"
#include "query/factors/back_ends.hpp"
#include "query/factors/hits/estimator.hpp"

namespace rayface {

template <class B>
inline constexpr std::size_t kBlockCapacity = B::kOnHost ? kCpuBlockCapacity : kCudaBlockCapacity;

template <class B>
FactorPart factor_part_on(B& backend, const PreparedScene& scene, const factors::Layout& layout,
                          const ViewFactorOptions& options, const FaceRange& faces,
                          const FactorRound& round) {
  // Memory that is nearly full takes smaller row blocks.
  constexpr std::size_t kBytesPerKey = 64;
  const std::size_t capacity = std::min(kBlockCapacity<B>, backend.memory_left() / kBytesPerKey);
  return factors::HitCounter(backend, scene, layout, options, capacity)
      .shoot_part(round.rays, round.number, faces);
}

template <class B>
factors::FactorRows factor_rows_on(B& backend, const PreparedScene& scene,
                                   const MatrixRequest& request, ViewFactorReport& report) {
  const auto& [layout, options, rays] = request;
  constexpr std::size_t kCapacity = kBlockCapacity<B>;
  require_memory_for(backend, predict_footprint(backend, scene, layout, options, rays, kCapacity),
                     factors::kSolveSmaller);
  factors::Estimate estimate =
      estimate_by_hits(backend, scene, layout, options, rays, kCapacity, report);
  return assemble(backend, estimate, factors::Correction::quick, report);
}

template <class B>
std::vector<std::uint32_t> face_order(B& backend, const PreparedScene& scene) {
  return download(backend, scene.order);
}

}  // namespace rayface
