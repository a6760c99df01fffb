#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "command_line.hpp"
#include "rayface/scene.hpp"
#include "rayface/surfaces.hpp"

namespace rayface::cli {

/// The options of every command that shoots rays at a scene.
struct CommonOptions {
  std::filesystem::path scene_file;
  std::vector<std::filesystem::path> output_files;
  /// The extensions that the command allows them.
  std::vector<std::string_view> formats{".csv", ".npz"};
  /// Whether CSV goes to standard output if there are none.
  bool prints_csv = true;
  /// Empty if not asked for.
  std::filesystem::path stats_file;

  SceneOptions scene;
  bool device_given = false;
  std::uint64_t seed = 0;
  bool two_sided = false;
  /// Empty if it is left to the command.
  std::optional<GroupBy> by;
  /// Whether the command has `--max-edge` and `--by patch`.
  bool offers_patches = false;
  /// 0 leaves faces whole.
  double max_edge = 0;

  /// Where the scene lies on disk, also if it comes through standard input.
  [[nodiscard]] std::filesystem::path scene_source() const {
    return scene_file == "-" ? "/dev/stdin" : scene_file;
  }
  [[nodiscard]] std::uint64_t sides() const { return two_sided ? 2 : 1; }
};

void add_common_options(Parser& parser, CommonOptions& options);

}  // namespace rayface::cli
