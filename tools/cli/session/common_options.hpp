#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "parser/parser.hpp"
#include "rayface/scene.hpp"
#include "rayface/surfaces.hpp"

namespace rayface::cli {

/// How the common options differ from one command to the next.
struct Offer {
  /// The extensions that `-o` may have.
  std::vector<std::string_view> formats{".csv", ".npz"};
  /// Whether CSV goes to standard output if there is no `-o`.
  bool prints_csv = true;
  /// Whether there are `--max-edge` and `--by patch`.
  bool patches = false;
  /// Whether the rays are the faces' own, and not the user's.
  bool faces_shoot = true;
};

/// The options of every command that shoots rays at a scene.
struct CommonOptions {
  explicit CommonOptions(Offer offered) : offer(std::move(offered)) {}

  /// Adds the scene as the first argument. The command's own options may follow.
  void add_to(Parser& parser);

  Offer offer;

  std::filesystem::path scene_file;
  std::vector<std::filesystem::path> output_files;
  /// Empty if not asked for.
  std::filesystem::path stats_file;
  /// All but its `device`.
  SceneOptions scene;
  std::optional<int> device;
  std::uint64_t seed = 0;
  bool two_sided = false;
  /// Empty if it is left to the command.
  std::optional<GroupBy> by;
  /// 0 leaves faces whole.
  double max_edge = 0;

  [[nodiscard]] GroupBy by_or_face() const { return by.value_or(GroupBy::face); }
  /// Where the scene lies on disk, also if it comes through standard input.
  [[nodiscard]] std::filesystem::path scene_source() const {
    return scene_file == "-" ? "/dev/stdin" : scene_file;
  }
  [[nodiscard]] std::uint64_t sides() const { return two_sided ? 2 : 1; }
};

}  // namespace rayface::cli
