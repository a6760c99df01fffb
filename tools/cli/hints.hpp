#pragma once

#include "rayface/mesh.hpp"
#include "rayface/table.hpp"

namespace rayface::cli {

/// A name for each face: the first of object, group and material that tells any faces apart.
[[nodiscard]] Text telling_names(const Mesh& mesh);

}  // namespace rayface::cli
