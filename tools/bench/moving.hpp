#pragma once

#include <filesystem>
#include <string>

#include "bench/options.hpp"

namespace rayface::bench {

/// Times a loop that moves a tenth of a scene's vertices and counts again, as a line of text.
[[nodiscard]] std::string time_moves(const std::filesystem::path& path, const Options& options);

}  // namespace rayface::bench
