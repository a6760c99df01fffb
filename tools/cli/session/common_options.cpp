#include "session/common_options.hpp"

#include <fmt/ranges.h>

#include <limits>

namespace rayface::cli {
namespace {

void add_output_options(Parser& parser, CommonOptions& options) {
  const Offer& offer = options.offer;
  parser.paths("-o,--output", options.output_files,
               fmt::format("Write a file ({}){}; may be repeated", fmt::join(offer.formats, ", "),
                           offer.prints_csv ? " instead of CSV to standard output" : ""));
  std::vector<std::pair<std::string, std::optional<GroupBy>>> groupings{
      {"face", GroupBy::face},
      {"object", GroupBy::object},
      {"group", GroupBy::group},
      {"material", GroupBy::material}};
  if (offer.patches) groupings.emplace_back("patch", GroupBy::patch);
  parser.choice("--by", options.by, groupings,
                offer.faces_shoot ? "What one row stands for [face]"
                                  : "Count the hits on each of these, instead of listing the rays");
  parser.path("--stats", options.stats_file, "Write sizes and timings to a .json file");
}

void add_scene_options(Parser& parser, CommonOptions& options) {
  if (options.offer.patches) {
    parser.real("--max-edge", "LENGTH", options.max_edge, 1e-60, 1e60,
                "Cut faces into patches with edges up to this long, in the mesh's unit");
  }
  parser.flag("--flip", options.scene.flip, "Swap the front and the back of every face");
  // These do not bear on the user's own rays, but a script may give all commands the same options.
  if (!options.offer.faces_shoot) parser.section("");
  parser.flag("--two-sided", options.two_sided, "Backs shoot and receive as surfaces of their own");
  parser.number("--seed", options.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                "Picks the rays; the same seed gives the same result");
}

void add_speed_options(Parser& parser, CommonOptions& options) {
  constexpr std::uint64_t kMostThreads = 4096;
  SceneOptions& scene = options.scene;
  parser.choice("--backend", scene.backend,
                {{"auto", Backend::automatic}, {"cuda", Backend::cuda}, {"cpu", Backend::cpu}},
                "Where to trace; auto takes a GPU if the job repays starting it");
  parser.number("--device", options.device, 0, std::numeric_limits<int>::max(),
                "The GPU, as 'rayface devices' numbers it [0]");
  parser.number("--threads", scene.threads, 0, kMostThreads,
                "The most CPU threads to use; 0 for all cores");
  parser.choice("--method", scene.method, {{"bvh", Method::bvh}, {"brute", Method::brute}},
                "brute tests every face: the slow reference");
}

}  // namespace

void CommonOptions::add_to(Parser& parser) {
  parser.path("SCENE", scene_file, "The mesh: an OBJ, STL, PLY, glTF or View3D file");
  parser.section("Scene");
  add_scene_options(parser, *this);
  parser.section("Output");
  add_output_options(parser, *this);
  parser.section("Speed (the result is the same)");
  add_speed_options(parser, *this);
  parser.section("Options");
}

}  // namespace rayface::cli
