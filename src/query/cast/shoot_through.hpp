// `count` with HitMode::all: the faces' own rays, counted at every face that they pass through.
#pragma once

#include "backend/backend.hpp"
#include "backend/volleys.hpp"
#include "kernels/emit/ray_batch.hpp"
#include "kernels/tally/count_tally.hpp"

namespace rayface {

/// As a back end's `shoot`. It also adds to the counters of hits on fronts, since those are no
/// longer what is left of a row's rays.
void shoot_through(CpuBackend& backend, const PreparedScene& scene, const RayBatch& batch,
                   const CountTally& tally, std::uint64_t* hit_front, const ShareDone& progress);
void shoot_through(CudaBackend& backend, const PreparedScene& scene, const RayBatch& batch,
                   const CountTally& tally, std::uint64_t* hit_front, const ShareDone& progress);

}  // namespace rayface
