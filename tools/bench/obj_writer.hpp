#pragma once

#include <filesystem>

#include "bench/generated.hpp"

namespace rayface::bench {

/// Writes a scene of about so many faces exactly, with one vertex for the corners of a tile that
/// coincide. Throws OutputError.
void write_obj(const Generator& generator, int faces, const std::filesystem::path& path);

}  // namespace rayface::bench
