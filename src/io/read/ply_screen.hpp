#pragma once

#include <string>
#include <vector>

#include "io/read/text.hpp"
#include "rayface/mesh.hpp"

namespace rayface::read {

struct ScreenedPly {
  /// The file with its coordinates and faces alone.
  std::string copy;
  /// With all the digits that Assimp would round away. Empty if they are binary floats anyway.
  std::vector<Point> vertices;
};

/// Checks that a PLY file holds what its header promises. Left to itself, Assimp hangs on a cut
/// header, makes up the rest of a cut body, and loses its place at an element that it does not
/// know. Throws InputError.
[[nodiscard]] ScreenedPly screen_ply(const Text& file);

}  // namespace rayface::read
