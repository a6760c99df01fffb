#pragma once

#include <filesystem>

#include "bench/figures.hpp"
#include "bench/generated.hpp"
#include "bench/options.hpp"

namespace rayface::bench {

struct SceneFile {
  std::filesystem::path path;
  /// Whether no ray may escape.
  bool closed = false;
  /// From each face, unless the options say.
  std::uint64_t rays = kUsualRays;
};

/// Measures one scene and checks the answers: on the GPU if the back end is `cuda`, then on the
/// CPU, then with Embree.
[[nodiscard]] SceneFigures run_benchmark(const SceneFile& file, const Options& options);

}  // namespace rayface::bench
