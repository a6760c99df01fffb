#pragma once

#include <optional>

#include "rayface/mesh.hpp"

namespace rayface {

/// The axis of a mesh that points to the zenith. OBJ files do not say, and both are common.
enum class Up { y, z };

/// What the shape of a valid mesh says: it is flat like a site, faces one way like a terrain, or
/// has plumb walls. Nothing if the signs are absent or disagree, as for a cube or a lone plane.
[[nodiscard]] std::optional<Up> guess_up(const Mesh& mesh);

}  // namespace rayface
