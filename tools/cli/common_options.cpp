#include "common_options.hpp"

#include <fmt/ranges.h>

#include <limits>

namespace rayface::cli {
namespace {

void add_surface_options(Parser& parser, CommonOptions& options) {
  std::vector<std::pair<std::string, std::optional<GroupBy>>> groupings{
      {"face", GroupBy::face},
      {"object", GroupBy::object},
      {"group", GroupBy::group},
      {"material", GroupBy::material}};
  if (options.offers_patches) {
    groupings.emplace_back("patch", GroupBy::patch);
    parser.real("--max-edge", options.max_edge, 1e-60, 1e60,
                "Cut faces into patches with edges up to this long, in the mesh's unit");
  }
  parser.choice("--by", options.by, groupings, "What one row stands for [face]");
}

}  // namespace

void add_common_options(Parser& parser, CommonOptions& options) {
  constexpr std::uint64_t kMostThreads = 4096;
  SceneOptions& scene = options.scene;

  parser.path("SCENE", options.scene_file, "The mesh: an OBJ, STL, PLY, glTF or View3D file");
  parser.paths("-o,--output", options.output_files,
               fmt::format("Write a file ({}) instead of CSV to standard output; may be repeated",
                           fmt::join(options.formats, ", ")));
  parser.number("--seed", options.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                "Picks the rays; the same seed gives the same result");
  add_surface_options(parser, options);
  parser.flag("--two-sided", options.two_sided, "Backs shoot and receive as surfaces of their own");
  parser.flag("--flip", scene.flip, "Swap the front and the back of every face");
  parser.choice("--backend", scene.backend,
                {{"auto", Backend::automatic}, {"cuda", Backend::cuda}, {"cpu", Backend::cpu}},
                "Where to trace; auto takes a GPU if the job repays starting it");
  parser.number("--device", scene.device, 0, std::numeric_limits<int>::max(),
                "The GPU, as 'rayface devices' numbers it");
  parser.note("--device", options.device_given);
  parser.number("--threads", scene.threads, 0, kMostThreads,
                "The most CPU threads to use; 0 for all cores");
  parser.choice("--method", scene.method, {{"bvh", Method::bvh}, {"brute", Method::brute}},
                "brute tests every face: the slow reference");
  parser.path("--stats", options.stats_file, "Write sizes and timings to a .json file");
}

}  // namespace rayface::cli
