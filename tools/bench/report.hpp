#pragma once

#include <span>
#include <string>

#include "bench/figures.hpp"

namespace rayface::bench {

/// A table for the GPU, the CPU and Embree, where each was run. There must be a scene.
[[nodiscard]] std::string markdown_report(std::span<const SceneFigures> scenes);

/// A list with an object for each scene.
[[nodiscard]] std::string json_report(std::span<const SceneFigures> scenes);

}  // namespace rayface::bench
