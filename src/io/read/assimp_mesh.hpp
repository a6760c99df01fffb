#pragma once

#include <filesystem>

#include "rayface/mesh.hpp"

namespace rayface::read {

/// Reads an STL, PLY or glTF file. A glTF scene is flattened depth first, with a copy of a mesh for
/// each node that shows it. Throws InputError.
[[nodiscard]] Mesh read_assimp_mesh(const std::filesystem::path& path);

}  // namespace rayface::read
