#include "common_options.hpp"

#include <limits>

namespace rayface::cli {

void add_common_options(Parser& parser, CommonOptions& options) {
  constexpr std::uint64_t kMostThreads = 4096;
  SceneOptions& scene = options.scene;

  parser.path("SCENE", options.scene_file, "The mesh: an OBJ file");
  parser.paths("-o,--output", options.output_files,
               "Write a .csv or .npz file instead of CSV to standard output; may be repeated");
  parser.number("--rays", options.rays, 1, kMaxRays, "Rays from each face, such as 625 or 1e6");
  parser.number("--seed", options.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                "Picks the rays; the same seed gives the same result");
  parser.choice("--by", options.by,
                {{"face", GroupBy::face},
                 {"object", GroupBy::object},
                 {"group", GroupBy::group},
                 {"material", GroupBy::material}},
                "What one row stands for");
  parser.flag("--two-sided", options.two_sided, "Backs shoot and receive as surfaces of their own");
  parser.flag("--flip", scene.flip, "Swap the front and the back of every face");
  parser.choice("--backend", scene.backend,
                {{"auto", Backend::automatic}, {"cuda", Backend::cuda}, {"cpu", Backend::cpu}},
                "Where to trace; auto takes a GPU if the job repays starting it");
  parser.number("--device", scene.device, 0, std::numeric_limits<int>::max(),
                "The GPU, as 'rayface devices' numbers it");
  parser.number("--threads", scene.threads, 0, kMostThreads,
                "The most CPU threads to use; 0 for all cores");
  parser.choice("--method", scene.method, {{"bvh", Method::bvh}, {"brute", Method::brute}},
                "brute tests every face: the slow reference");
  parser.path("--stats", options.stats_file, "Write sizes and timings to a .json file");
}

}  // namespace rayface::cli
