#pragma once

#include "rayface/mesh.hpp"

namespace rayface {

/// Mesh::rounding of a valid mesh or, if that is unset, what its coordinates show of it.
[[nodiscard]] Point rounding_of(const Mesh& mesh);

}  // namespace rayface
