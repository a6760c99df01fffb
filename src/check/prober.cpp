#include "check/prober.hpp"

#include <algorithm>

#include "backend/host_executor.hpp"
#include "rayface/cast.hpp"

namespace rayface::checking {

std::vector<ProbeHit> Prober::trace(std::size_t count,
                                    const std::function<Probe(std::size_t)>& make) const {
  constexpr std::size_t kBatch = 1 << 19;
  constexpr std::size_t kStride = sizeof(Probe) / sizeof(double);
  const Frame& frame = model_->frame();
  HostExecutor executor;
  const auto batch = executor.allocate<Probe>(std::min(count, kBatch));
  std::vector<ProbeHit> hits(count);
  for (std::size_t first = 0; first < count; first += kBatch) {
    const std::size_t size = std::min(kBatch, count - first);
    executor.for_each("make probes", size, [&](std::size_t i) {
      const Probe probe = make(first + i);
      batch.data()[i] = {frame.centre + probe.origin * frame.unit, probe.direction};
    });
    const Hits found =
        cast(model_->scene(), {.origins = {&batch.data()->origin.x, size, kStride},
                               .directions = {&batch.data()->direction.x, size, kStride}});
    executor.for_each("keep hits", size, [&](std::size_t i) {
      if (found.face[i] == kEscaped) return;
      hits[first + i] = {side_of<Side>(model_->original(found.face[i]), found.back[i] != 0),
                         static_cast<float>(found.distance[i] / frame.unit)};
    });
    tally_(size, found.launch_stats);
  }
  return hits;
}

}  // namespace rayface::checking
