// The templates of back_ends.hpp. Each back end instantiates them once.
#pragma once

#include "factors/back_ends.hpp"
#include "factors/estimate.hpp"

namespace rayface {

template <class Shooter>
inline constexpr std::size_t kBatchCapacity =
    Shooter::kOnHost ? kCpuBatchCapacity : kCudaBatchCapacity;

template <class Shooter>
FactorPart factor_part_on(Shooter& shooter, const PreparedScene& scene,
                          const factors::Layout& layout, const ViewFactorOptions& options,
                          const FaceRange& faces, const FactorRound& round) {
  // Memory that is nearly full takes smaller batches.
  constexpr std::size_t kBytesPerKey = 64;
  const std::size_t capacity =
      std::min(kBatchCapacity<Shooter>, shooter.memory_left() / kBytesPerKey);
  return factors::RowShooter(shooter, scene, layout, options, capacity)
      .shoot_part(round.rays, round.number, faces);
}

template <class Shooter>
factors::FactorRows factor_rows_on(Shooter& shooter, const PreparedScene& scene,
                                   const Survey& survey, ViewFactorReport& report) {
  const auto& [layout, options, rays] = survey;
  constexpr std::size_t kCapacity = kBatchCapacity<Shooter>;
  require_room(shooter, judge_footprint(shooter, scene, layout, options, rays, kCapacity),
               factors::kSolveSmaller);
  factors::Hits hits = shoot_rows(shooter, scene, layout, options, rays, kCapacity, report);
  return hits_to_factors(shooter, hits, layout, factors::Correction::quick, report);
}

template <class Shooter>
std::vector<std::uint32_t> face_order(Shooter& shooter, const PreparedScene& scene) {
  return download(shooter, scene.order);
}

}  // namespace rayface
