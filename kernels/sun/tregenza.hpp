#pragma once

#include <cstdint>

#include "kernels/math/vec3.hpp"

namespace rayface {

/// The sky in the 145 patches of Tregenza (1987): seven bands, each 12° high, and a cap.
struct TregenzaSky {
  static constexpr int kBands = 8;
  static constexpr int kPatches = 145;

  /// The sine of the altitude at which each band begins.
  Array<float, kBands> floors;
  /// Each band's first patch, followed by kPatches.
  Array<std::uint32_t, kBands + 1> starts;
  /// The level unit vector below each patch's centre.
  Array<Vec3f, kPatches> headings;

  /// The patch that holds a unit direction, which rises by `height`. The nearest heading is found
  /// without an arc tangent, which back ends would round differently.
  [[nodiscard]] RF_INLINE std::uint32_t patch_of(const Vec3f& direction, float height) const {
    int band = kBands - 1;
    while (band > 0 && height < floors[band]) --band;
    std::uint32_t best = 0;
    float best_alignment = -kInfinity;
    for (std::uint32_t patch = starts[band]; patch < starts[band + 1]; ++patch) {
      const float alignment = dot(direction, headings[patch]);
      best = select(alignment > best_alignment, patch, best);
      best_alignment = max(alignment, best_alignment);
    }
    return best;
  }
};

}  // namespace rayface
