#pragma once

#include <span>

#include "check/model.hpp"
#include "check/paths.hpp"
#include "check/shell.hpp"
#include "check/topology.hpp"

namespace rayface::checking {

struct Orientation {
  /// The faces that point the wrong way.
  Flags turned;
  /// If it is a room, `turned` turns it inward.
  Shell shell;
};

/// Shared edges tell which faces must point alike, and rays which way that is. Where rays cannot
/// tell, most of the area stays as it is.
[[nodiscard]] Orientation orient(const Model& model, const Topology& topology,
                                 std::span<const PathPair> pairs);

}  // namespace rayface::checking
