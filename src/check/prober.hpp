#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "check/model.hpp"
#include "rayface/query.hpp"

namespace rayface::checking {

/// In the frame. The direction has unit length.
struct Probe {
  Vec3d origin, direction;
};

struct ProbeHit {
  /// Of an original face, or kNoSide.
  Side side = kNoSide;
  /// In the frame.
  float distance = 0;
};

/// Casts the checks' own rays, a batch at a time, and keeps count of them.
class Prober {
 public:
  /// `heartbeat` is called after each batch.
  Prober(const Scene& scene, const Model& model, std::function<void()> heartbeat)
      : scene_(&scene), model_(&model), heartbeat_(std::move(heartbeat)) {}

  /// The first hit of `make(i)` for each i below `count`. `make` is called on several threads.
  [[nodiscard]] std::vector<ProbeHit> trace(std::size_t count,
                                            const std::function<Probe(std::size_t)>& make);

  /// Counts rays that were traced in another way.
  void add(std::uint64_t more_rays, const LaunchStats& more);

  std::uint64_t rays = 0;
  LaunchStats launch_stats;

 private:
  const Scene* scene_;
  const Model* model_;
  std::function<void()> heartbeat_;
};

}  // namespace rayface::checking
