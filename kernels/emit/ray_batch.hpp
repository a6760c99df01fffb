// A ray batch: a range of emitters, each shooting the same range of its rays. It is the 2-D domain
// of the tracing kernels, with emitters along x and rays along y.
#pragma once

#include "kernels/emit/emit.hpp"
#include "kernels/emit/entry_nodes.hpp"

namespace rayface {

struct RayBatch {
  SceneView scene;
  Samples samples;
  /// The order in which faces shoot, or null for the file's.
  const std::uint32_t* order;
  bool two_sided;
  /// Counted along that order, with the sides of a face next to each other.
  std::uint64_t first_emitter, emitters;
  std::uint64_t first_ray, rays;
  /// If set, the sides that shoot, which all have area. It takes the place of `order`.
  const Side* sides = nullptr;

  /// The side that shoots at `x`, or kNoSide if it has no area.
  [[nodiscard]] RF_INLINE Side emitter(std::uint64_t x) const {
    const auto number = static_cast<std::uint32_t>(first_emitter + x);
    if (sides != nullptr) return sides[number];
    const std::uint32_t place = two_sided ? number / 2 : number;
    const std::uint32_t face = order != nullptr ? order[place] : place;
    return scene.faces.area[face] > 0 ? 2 * face + (two_sided ? number % 2 : 0) : kNoSide;
  }

  /// A step of the search for an outlook must be repaid by the rays that then skip it.
  [[nodiscard]] RF_INLINE int outlook_steps() const {
    constexpr int kMaxSteps = 144;
    return static_cast<int>(min<std::uint64_t>(min(2 * rays, 32 + rays / 4), kMaxSteps));
  }
};

}  // namespace rayface
