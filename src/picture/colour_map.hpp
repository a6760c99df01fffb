#pragma once

#include <algorithm>
#include <cmath>

#include "picture/canvas.hpp"

namespace rayface::picture {

/// Nine evenly spaced points of a colour map.
using ColourMap = std::array<Colour, 9>;

/// Its lightness rises evenly (van der Walt and Smith).
inline constexpr ColourMap kViridis{{{68, 1, 84},
                                     {71, 45, 123},
                                     {59, 82, 139},
                                     {44, 114, 142},
                                     {33, 145, 140},
                                     {40, 174, 128},
                                     {94, 201, 98},
                                     {173, 220, 48},
                                     {253, 231, 37}}};

/// For values of both signs: blue through grey to red (Moreland).
inline constexpr ColourMap kCoolWarm{{{59, 76, 192},
                                      {98, 130, 234},
                                      {141, 176, 254},
                                      {184, 208, 249},
                                      {221, 221, 221},
                                      {245, 196, 173},
                                      {244, 154, 123},
                                      {222, 96, 77},
                                      {180, 4, 38}}};

/// The colour for a level from 0 to 1.
[[nodiscard]] inline Colour colour_of(double level, const ColourMap& stops = kViridis) {
  const double place = std::clamp(level, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    const double from = stops[below][i];
    colour[i] = to_byte(from + (stops[below + 1][i] - from) * (place - below));
  }
  return colour;
}

}  // namespace rayface::picture
