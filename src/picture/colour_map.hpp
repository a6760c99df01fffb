#pragma once

#include <algorithm>
#include <cmath>

#include "picture/canvas.hpp"

namespace rayface {

/// The colour for a level from 0 to 1, on a scale whose lightness rises evenly: viridis (van der
/// Walt and Smith), through nine of its points.
[[nodiscard]] inline Colour colour_of(double level) {
  constexpr std::array<Colour, 9> kStops{{{68, 1, 84},
                                          {71, 45, 123},
                                          {59, 82, 139},
                                          {44, 114, 142},
                                          {33, 145, 140},
                                          {40, 174, 128},
                                          {94, 201, 98},
                                          {173, 220, 48},
                                          {253, 231, 37}}};
  const double place = std::clamp(level, 0.0, 1.0) * (kStops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour[i] = std::lround(std::lerp(kStops[below][i], kStops[below + 1][i], place - below));
  }
  return colour;
}

}  // namespace rayface
