// Rays that are traced one by one from the root, because their neighbours may run anywhere.
#pragma once

#include "kernels/trace/search.hpp"

namespace rayface {

/// A ray and how far it goes. Distances are in the frame.
struct Shot {
  Ray<float> ray;
  /// It meets nothing if this is negative.
  float limit = FLT_MAX;
  /// Where it ends, if it is a segment.
  float end = kInfinity;
  /// How far its origin has been moved along it.
  float head_start = 0;

  static RF_INLINE Shot none() { return {{{}, {0, 0, 1}, 0, kNoSide}, -1}; }
};

/// What a back end lends to a job: the search of its tree.
template <Method How, class Group, class View, class Memory>
struct Walker {
  const View& scene;
  Memory& memory;

  /// As `for_each_crossing`, for the crossings that count for a shot from `source`.
  template <class Source, class Visit>
  RF_INLINE void for_each_met(const Source& source, const Shot& shot, const float& limit,
                              Visit visit) const {
    for_each_crossing<How, Group>(scene, shot.ray, limit, from_root(scene.tree.root, memory),
                                  [&](const Crossing<float>& next) {
                                    if (source.meets(scene.faces, shot, next)) visit(next);
                                  });
  }

  /// For a walk that the rest of the group does not join.
  [[nodiscard]] RF_INLINE Walker<How, Alone, View, Memory> alone() const { return {scene, memory}; }
};

}  // namespace rayface
