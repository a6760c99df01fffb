// `count` with HitMode::all: the faces' own rays, counted at every face that they pass through.
#pragma once

#include "kernels/emit/volley.hpp"
#include "kernels/tally/count_tally.hpp"
#include "query/shooters.hpp"
#include "query/volleys.hpp"

namespace rayface {

/// As a shooter's `shoot`. It also adds to the counters of hits on fronts, since those are no
/// longer what is left of a row's rays.
void shoot_through(CpuShooter& shooter, const PreparedScene& scene, const Volley& volley,
                   const CountTally& tally, std::uint64_t* hit_front,
                   const VolleyProgress& progress);
void shoot_through(CudaShooter& shooter, const PreparedScene& scene, const Volley& volley,
                   const CountTally& tally, std::uint64_t* hit_front,
                   const VolleyProgress& progress);

}  // namespace rayface
