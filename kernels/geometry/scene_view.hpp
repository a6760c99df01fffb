#pragma once

#include "kernels/geometry/faces.hpp"
#include "kernels/geometry/tree.hpp"

namespace rayface {

/// All that a ray needs to know of a scene.
struct SceneView {
  Faces faces;
  Tree tree;

  /// Starts to load what a link leads to. The GPU has other warps to run meanwhile, and does not.
  RF_INLINE void prefetch([[maybe_unused]] Link link) const {
#ifndef __CUDA_ARCH__
    const Array<const void*, 2> places{faces.pairs + pair_of(min(link, -1)),
                                       tree.nodes + max(link, 0)};
    const auto* const place = static_cast<const char*>(places[is_inner(link) ? 1 : 0]);
    __builtin_prefetch(place);
    __builtin_prefetch(place + sizeof(Node) - 1);
#endif
  }
};

}  // namespace rayface
