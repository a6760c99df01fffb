#pragma once

#include <string>

#include "read/text.hpp"

namespace rayface::read {

/// Checks that a PLY file holds what its header promises, and returns a copy with its coordinates
/// and faces alone. Left to itself, Assimp hangs on a cut header, makes up the rest of a cut body,
/// and loses its place at an element that it does not know. Throws InputError.
[[nodiscard]] std::string screen_ply(const Text& file);

}  // namespace rayface::read
