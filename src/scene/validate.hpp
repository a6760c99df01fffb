#pragma once

#include "rayface/mesh.hpp"

namespace rayface {

/// Throws InputError unless the mesh keeps all that `Mesh` promises and has a face.
void validate(const Mesh& mesh);

}  // namespace rayface
