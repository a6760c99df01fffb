#pragma once

#include "rayface/mesh.hpp"

namespace rayface {

/// Throws InputError unless the mesh keeps all that `Mesh` promises and has a face.
void validate(const Mesh& mesh);

/// Throws InputError for one that is not finite or lies absurdly far.
void validate_vertices(std::span<const Point> vertices);

}  // namespace rayface
