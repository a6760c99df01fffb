// The readers of all mesh formats but OBJ. Each parses its bytes once, and throws InputError.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/read/records.hpp"
#include "io/read/text.hpp"
#include "rayface/mesh.hpp"

namespace rayface::read {

/// Text is read in parallel chunks. The result does not depend on their size.
[[nodiscard]] Mesh read_stl(const std::string& name, std::string_view bytes,
                            std::size_t chunk_bytes = kChunkBytes);
[[nodiscard]] Mesh read_ply(const Text& file, std::size_t chunk_bytes = kChunkBytes);

/// Flattens the default scene depth first, with a copy of a mesh for each node and instance that
/// shows it. The bytes are JSON or GLB, and the files that they name are in `folder`.
[[nodiscard]] Mesh read_gltf(const std::string& name, std::string_view bytes,
                             const std::filesystem::path& folder);

/// Reads Gmsh's versions 2 and 4.1, and makes faces of them as `make_mesh_from_elements` does.
[[nodiscard]] Mesh read_msh(const Text& file);

/// Reads a scene in View3D's format 3 or 3a. Each surface, with those that are merged into it,
/// becomes an object. Face n - 1 is surface n, or its first piece once its subsurfaces are cut out
/// of it. Further pieces follow the surfaces, and the blockers come last.
[[nodiscard]] Mesh read_vs3(const Text& text);

}  // namespace rayface::read
