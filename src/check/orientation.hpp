#pragma once

#include "check/paths.hpp"

namespace rayface::checking {

/// A scene that is, from outside, one hollow part whose faces point outward.
struct Shell {
  /// What it holds, which alone tells a room that is inside out from a solid object.
  enum class Contents : std::uint8_t { unclear, furniture, inverted_furniture };

  /// Its faces, and the layers on them. Empty if the scene is not like that.
  Flags faces;
  Contents contents = Contents::unclear;
};

/// As it would be with the `turned` faces turned.
[[nodiscard]] Shell find_outward_shell(const Survey& survey, const Flags& turned);

struct Orientation {
  /// The faces that are proved to point the wrong way.
  Flags turned;
  /// The walls of a room that is inside out. Empty if there is none.
  Flags room;
};

/// Shared edges tell which faces must point alike, and what encloses what tells which way that is.
/// That a back is in view proves nothing, so open sheets stay as most of their area points.
[[nodiscard]] Orientation orient(const Survey& survey);

}  // namespace rayface::checking
