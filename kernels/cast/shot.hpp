// Rays that are traced one by one from the root, because their neighbours may run anywhere.
#pragma once

#include "kernels/trace/search.hpp"

namespace rayface {

/// A ray and how far it goes. Distances are in the frame.
struct Shot {
  /// A limit within which nothing lies.
  static constexpr float kNowhere = -1;

  Ray<float> ray;
  float limit = FLT_MAX;
  /// Where it ends, if it is a segment.
  float end = kInfinity;
  /// How far its origin has been moved along it.
  float head_start = 0;

  static RF_INLINE Shot none() { return {{{}, {0, 0, 1}, 0, kNoSide}, kNowhere}; }
};

/// As `for_each_crossing` from the root, for the crossings that count for a shot from `source`.
template <Method How, class Group, class Source, class Visit>
RF_INLINE void for_each_met(const SceneView& scene, const Source& source, const Shot& shot,
                            const float& limit, RootStackMemory<float>& memory, Visit visit) {
  for_each_crossing<How, Group>(scene, shot.ray, limit, from_root(scene.tree.root, memory),
                                [&](const Crossing<float>& next) {
                                  if (source.meets(scene.faces, shot, next)) visit(next);
                                });
}

}  // namespace rayface
