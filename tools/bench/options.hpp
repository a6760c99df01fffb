#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "rayface/scene.hpp"

namespace rayface::bench {

struct Options {
  /// Mesh files, and names of generated scenes.
  std::vector<std::string> scenes;
  /// From each face. Without it, each scene has its own number.
  std::optional<std::uint64_t> rays;
  /// The most rays, over all faces of a scene, for the CPU back end and Embree.
  std::uint64_t cpu_total = std::numeric_limits<std::uint64_t>::max();
  Backend backend = Backend::automatic;
  int device = 0;
  unsigned threads = 0;
  int repeats = 3;
  bool without_embree = false;
  /// About how many faces a generated scene has.
  int faces = 100'000;
  std::filesystem::path scene_folder = std::filesystem::temp_directory_path() / "rayface-bench";
  bool only_generate = false;
  /// If not 0, a loop of so many moves is timed in place of the rest.
  int moves = 0;
  std::filesystem::path json;
};

/// Exits after printing the help, or with status 2 after saying what is wrong.
[[nodiscard]] Options parse_options(int argc, const char* const* argv);

}  // namespace rayface::bench
