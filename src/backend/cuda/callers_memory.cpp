#include "backend/cuda/callers_memory.hpp"

#include <spdlog/fmt/fmt.h>

#include "rayface/error.hpp"

namespace rayface {

void require_on_card(const Launcher& launcher, std::initializer_list<const void*> arrays) {
  for (const void* array : arrays) {
    if (array == nullptr) continue;
    const cudaPointerAttributes found = locate(array);
    const bool here = found.type == cudaMemoryTypeDevice && found.device == launcher.device().index;
    if (!here && found.type != cudaMemoryTypeManaged) {
      throw InputError(fmt::format("an array is not in the memory of the scene's card, device {}",
                                   launcher.device().index));
    }
  }
}

void accept_device_rays(const Launcher& launcher, const Rays& rays, cudaStream_t stream) {
  if (rays.size() > 0) require_on_card(launcher, {rays.origins.data, rays.directions.data});
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  const Owned<cudaEvent_t, cudaEventDestroy> owned(event);
  check(cudaEventRecord(event, stream), "follow the caller's stream");
  check(cudaStreamWaitEvent(launcher.stream(), event), "follow the caller's stream");
}

}  // namespace rayface
