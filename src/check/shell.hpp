#pragma once

#include <span>

#include "check/model.hpp"
#include "check/topology.hpp"
#include "check/views.hpp"

namespace rayface::checking {

/// A scene that is, from outside, one hollow part whose faces point outward.
struct Shell {
  /// Its faces. Empty if the scene is not like that.
  Flags faces;
  /// It has furniture, or the names of a room. Otherwise it may as well be a solid object.
  bool is_room = false;
};

/// Takes the views from the components.
[[nodiscard]] Shell find_outward_shell(const Model& model, const Grouping& parts,
                                       const Views& views);

}  // namespace rayface::checking
