#pragma once

#include <filesystem>

#include "shapes/shapes.hpp"

namespace rayface::bench {

/// Writes a shape exactly, with one vertex for corners that coincide. Throws OutputError.
void write_obj(const shapes::Shape& shape, const std::filesystem::path& path);

}  // namespace rayface::bench
