#include "rayface/count.hpp"
#include "rayface/devices.hpp"

namespace rayface {

void start_device(int index, const Rehearsal& rehearse) {
  // CUDA loads each kernel on its first use, so a tiny job is the way to load them all.
  Mesh steps;
  for (std::uint32_t step = 0; step < 4; ++step) {
    const auto z = static_cast<double>(step);
    steps.vertices.insert(steps.vertices.end(), {{0, 0, z}, {1, 0, z}, {0, 1, z}});
    steps.corners.insert(steps.corners.end(), {3 * step, 3 * step + 1, 3 * step + 2});
    steps.face_starts.push_back(3 * step + 3);
  }
  const Scene scene(steps, {.backend = Backend::cuda, .device = index, .threads = 1});
  if (rehearse) return rehearse(scene);
  static_cast<void>(count(scene, {.rays = 1}));
}

}  // namespace rayface
