#pragma once

#include <algorithm>
#include <span>

namespace rayface::checking {

/// The first corner stays first, so that a quad keeps its diagonal.
template <class Corner>
void turn_round(std::span<Corner> corners) {
  if (!corners.empty()) std::ranges::reverse(corners.subspan(1));
}

}  // namespace rayface::checking
