#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/polygon/vector.hpp"

namespace rayface::polygon {

struct Clipping {
  /// Three positions in the outline for each of its n - 2 triangles.
  std::vector<std::uint32_t> corners;
  /// The search for ears ran out of steps, and the rest was cut without looking.
  bool gave_up = false;
};

/// Cuts a flattened outline into triangles that cover it exactly. It may touch itself, as it does
/// along the bridge to a hole. One that crosses itself has no inside, but still gives n - 2
/// triangles that use all its edges.
[[nodiscard]] Clipping clip_ears(std::span<const Point2> outline);

}  // namespace rayface::polygon
