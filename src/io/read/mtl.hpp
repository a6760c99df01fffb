#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/read/text.hpp"
#include "rayface/mesh.hpp"

namespace rayface::read {

/// The materials of an MTL text, in its order. Throws InputError.
[[nodiscard]] std::vector<Material> read_mtl(const Text& text);

/// The MTL files that the `mtllib` records of an OBJ file in `folder` name. The names that lead
/// nowhere are added to `missing`.
[[nodiscard]] std::vector<std::filesystem::path> find_libraries(
    const std::vector<std::string>& records, const std::filesystem::path& folder,
    std::vector<std::string>& missing);

/// Reads those files into the mesh's `material_library`, and fills in its `missing_libraries`. The
/// first definition of a name wins. Throws InputError if a library is there but invalid.
void add_libraries(const std::vector<std::string>& records, const std::filesystem::path& folder,
                   Mesh& mesh);

}  // namespace rayface::read
