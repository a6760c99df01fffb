#include "bench/options.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <map>

#include "bench/generated.hpp"
#include "rayface/count.hpp"

namespace rayface::bench {
namespace {

/// Adds an option for a count, which may be written as 1e6.
template <class Count>
void add_count(CLI::App& app, const std::string& name, Count& count, double most,
               const std::string& help) {
  const auto store = [&count](double value) { count = static_cast<std::uint64_t>(value); };
  app.add_option_function<double>(name, store, help)
      ->check(CLI::Range(1.0, most).description(""))
      ->type_name("N");
}

void add_backend(CLI::App& app, Backend& backend) {
  const std::map<std::string, Backend> backends{
      {"auto", Backend::automatic}, {"cuda", Backend::cuda}, {"cpu", Backend::cpu}};
  const auto store = [&backend, backends](const std::string& word) { backend = backends.at(word); };
  app.add_option_function<std::string>(
         "--backend", store, "cuda measures the GPU and the CPU; auto does if a GPU works [auto]")
      ->check(CLI::IsMember(backends));
}

}  // namespace

Options parse_options(int argc, const char* const* argv) {
  Options options;
  std::string names;
  for (const Generator& generator : generators()) {
    options.scenes.emplace_back(generator.name);
    names += std::string(" ") + generator.name;
  }

  CLI::App app("Times rayface's count, checks its answers, and prints Markdown tables.",
               "rayface-bench");
  app.add_option("SCENE", options.scenes, "Mesh files, or generated scenes [" + names + " ]");
  add_count(app, "--rays", options.rays, kMaxRays, "Rays from each face [1024; boxes: 1048576]");
  add_count(app, "--cpu-total", options.cpu_total, kMaxRays,
            "Lower the rays of the CPU back end and Embree to this many a scene");
  add_backend(app, options.backend);
  app.add_option("--device", options.device, "The GPU, as 'rayface devices' numbers it [0]");
  app.add_option("--threads", options.threads, "The most CPU threads to use; 0 for all cores [0]");
  add_count(app, "--repeats", options.repeats, 1000, "Runs, of which the fastest counts [3]");
  app.add_flag("--no-embree", options.without_embree, "Leave Embree out");
  add_count(app, "--faces", options.faces, kMaxTriangles,
            "About the size of a generated scene [100000]");
  app.add_option(
      "--scene-folder", options.scene_folder,
      "Where generated scenes are written as OBJ [" + options.scene_folder.string() + "]");
  app.add_flag("--only-generate", options.only_generate, "Write them, and measure nothing");
  add_count(app, "--moves", options.moves, 1e6, "Only time a loop that moves a part and counts");
  app.add_option("--json", options.json, "Also write the figures to this file, for chart.py");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
  return options;
}

}  // namespace rayface::bench
