#pragma once

#include <span>

#include "check/model.hpp"
#include "check/paths.hpp"
#include "check/prober.hpp"
#include "check/topology.hpp"

namespace rayface::checking {

/// A room that loses more than this share of its rays may well be meant to be open.
inline constexpr double kWideOpen = 0.1;

struct Leaks {
  /// The faces around the gaps in a room, or for want of those, the faces whose rays get out.
  Flags faces;
  /// Of the rays from faces that see other faces' fronts.
  double share = 0;
};

/// Finds where rays would still leak once the `turned` faces are turned.
[[nodiscard]] Leaks find_leaks(const Model& model, const Topology& topology,
                               std::span<const PathPair> pairs, const Flags& turned,
                               const Prober& prober);

}  // namespace rayface::checking
