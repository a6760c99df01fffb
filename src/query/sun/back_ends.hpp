// How each back end traces the rays of the `sun` query.
#pragma once

#include "backend/backend.hpp"
#include "backend/volleys.hpp"
#include "kernels/tally/sky_tally.hpp"
#include "kernels/tally/sun_tally.hpp"
#include "rayface/scene.hpp"

namespace rayface {

void trace_sun(CpuBackend& backend, const SunBatch& batch, Method method, const SunTally& tally,
               const ShareDone& progress);
void trace_sun(CudaBackend& backend, const SunBatch& batch, Method method, const SunTally& tally,
               const ShareDone& progress);

void trace_sky(CpuBackend& backend, const RayBatch& batch, Method method, const SkyTally& tally,
               const ShareDone& progress);
void trace_sky(CudaBackend& backend, const RayBatch& batch, Method method, const SkyTally& tally,
               const ShareDone& progress);

}  // namespace rayface
