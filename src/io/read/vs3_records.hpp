// The records of View3D's format 3, checked but not yet made into a mesh.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "mesh/polygon/convex.hpp"

namespace rayface::read {

struct Vs3Surface {
  /// Where its record starts in the text.
  const char* position = nullptr;
  polygon::Convex outline;
  /// The surface that it lies in, and the one that it is merged into: numbers from 1, or 0.
  std::size_t base = 0, merged_into = 0;
  double emissivity = 0;
  std::string name;
};

struct Vs3Scene {
  std::vector<Vs3Surface> surfaces;
  /// Their numbers follow those of the surfaces.
  std::vector<polygon::Convex> blockers;
};

/// Throws Fault.
[[nodiscard]] Vs3Scene parse_vs3(std::string_view text);

}  // namespace rayface::read
