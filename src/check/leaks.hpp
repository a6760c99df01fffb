#pragma once

#include "check/paths.hpp"

namespace rayface::checking {

/// A room that loses more than this share of its rays may well be meant to be open.
inline constexpr double kWideOpen = 0.1;

struct Leaks {
  /// The faces around the gaps in a room, or for want of those, the faces whose rays get out.
  Flags faces;
  /// Of the rays from faces that see other faces' fronts.
  double share = 0;
};

[[nodiscard]] Leaks find_leaks(const Survey& survey);

}  // namespace rayface::checking
