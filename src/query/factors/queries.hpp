// The templates of back_ends.hpp. Each back end instantiates them once.
#pragma once

#include "query/factors/back_ends.hpp"
#include "query/factors/estimate.hpp"

namespace rayface {

template <class B>
inline constexpr std::size_t kBatchCapacity = B::kOnHost ? kCpuBatchCapacity : kCudaBatchCapacity;

template <class B>
FactorPart factor_part_on(B& backend, const PreparedScene& scene, const factors::Layout& layout,
                          const ViewFactorOptions& options, const FaceRange& faces,
                          const FactorRound& round) {
  // Memory that is nearly full takes smaller batches.
  constexpr std::size_t kBytesPerKey = 64;
  const std::size_t capacity = std::min(kBatchCapacity<B>, backend.memory_left() / kBytesPerKey);
  return factors::RowShooter(backend, scene, layout, options, capacity)
      .shoot_part(round.rays, round.number, faces);
}

template <class B>
factors::FactorRows factor_rows_on(B& backend, const PreparedScene& scene, const Survey& survey,
                                   ViewFactorReport& report) {
  const auto& [layout, options, rays] = survey;
  constexpr std::size_t kCapacity = kBatchCapacity<B>;
  require_room(backend, judge_footprint(backend, scene, layout, options, rays, kCapacity),
               factors::kSolveSmaller);
  factors::Hits hits = shoot_rows(backend, scene, layout, options, rays, kCapacity, report);
  return hits_to_factors(backend, hits, layout, factors::Correction::quick, report);
}

template <class B>
std::vector<std::uint32_t> face_order(B& backend, const PreparedScene& scene) {
  return download(backend, scene.order);
}

}  // namespace rayface
