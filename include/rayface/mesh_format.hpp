#pragma once

#include <filesystem>

namespace rayface {

enum class MeshFormat { obj, stl, ply, gltf, gmsh, view3d };

/// The format that `read_mesh` takes a file for. It goes by the extension before any `.gz`, in any
/// letter case. All that is not known is taken for OBJ.
[[nodiscard]] MeshFormat mesh_format(const std::filesystem::path& path);

}  // namespace rayface
