// How each back end traces the rays of the `sun` query.
#pragma once

#include "kernels/tally/sky_tally.hpp"
#include "kernels/tally/sun_tally.hpp"
#include "query/shooters.hpp"
#include "query/volleys.hpp"
#include "rayface/scene.hpp"

namespace rayface {

void trace_sun(CpuShooter& shooter, const SunVolley& volley, Method method, const SunTally& tally,
               const VolleyProgress& progress);
void trace_sun(CudaShooter& shooter, const SunVolley& volley, Method method, const SunTally& tally,
               const VolleyProgress& progress);

void trace_sky(CpuShooter& shooter, const Volley& volley, Method method, const SkyTally& tally,
               const VolleyProgress& progress);
void trace_sky(CudaShooter& shooter, const Volley& volley, Method method, const SkyTally& tally,
               const VolleyProgress& progress);

}  // namespace rayface
