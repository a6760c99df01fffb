#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "rayface/mesh.hpp"

namespace rayface::read {

/// Finds the MTL files that the `mtllib` records of an OBJ file in `folder` name, and fills in the
/// mesh's `material_library` and `missing_libraries`. The first definition of a name wins.
/// Throws InputError if a library is there but invalid.
void add_libraries(const std::vector<std::string>& records, const std::filesystem::path& folder,
                   Mesh& mesh);

}  // namespace rayface::read
