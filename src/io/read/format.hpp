#pragma once

#include <filesystem>

namespace rayface::read {

enum class Format { obj, stl, ply, gltf, vs3 };

/// Goes by the extension, in any letter case. All that is not known is taken for OBJ.
[[nodiscard]] Format format_of(const std::filesystem::path& path);

}  // namespace rayface::read
