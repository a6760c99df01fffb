#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <vector>

#include "bench/benchmark.hpp"
#include "bench/moving.hpp"
#include "bench/obj_writer.hpp"
#include "bench/report.hpp"
#include "rayface/devices.hpp"
#include "rayface/error.hpp"
#include "rayface/output_file.hpp"

namespace rayface::bench {
namespace {

void say(const std::string& line) { fmt::print(stderr, "{}\n", line); }

/// The file that the user named. A generated scene goes through one too, so that it has a load
/// time.
SceneFile find_or_generate(const std::string& name, const Options& options) {
  const auto all = generators();
  const auto generator = std::ranges::find(all, name, &Generator::name);
  if (generator == all.end()) {
    if (std::filesystem::is_regular_file(name)) return {name};
    throw InputError(fmt::format("'{}' is neither a file nor a generated scene", name));
  }
  std::filesystem::create_directories(options.scene_folder);
  const std::filesystem::path path = options.scene_folder / (name + ".obj");
  write_obj(*generator, options.faces, path);
  say("Wrote " + path.string());
  return {path, generator->closed, generator->rays};
}

/// Starts CUDA if it is wanted and works, so that no scene's time holds that.
Backend start_backend(const Options& options) {
  if (options.backend == Backend::cpu) return Backend::cpu;
  try {
    start_device(options.device);
    return Backend::cuda;
  } catch (const DeviceError& error) {
    if (options.backend == Backend::cuda) throw;
    say(fmt::format("Measuring the CPU alone: {}", error.what()));
    return Backend::cpu;
  }
}

/// Returns whether all answers were right.
bool run(Options options) {
  std::vector<SceneFile> files;
  files.reserve(options.scenes.size());
  for (const std::string& name : options.scenes) files.push_back(find_or_generate(name, options));
  if (options.only_generate) return true;

  options.backend = start_backend(options);
  if (options.moves > 0) {
    for (const SceneFile& file : files) fmt::print("{}\n", time_moves(file.path, options));
    return true;
  }

  std::optional<OutputFile> json;
  if (!options.json.empty()) json.emplace(options.json);
  std::vector<SceneFigures> scenes;
  for (const SceneFile& file : files) {
    say("Measuring " + file.path.string());
    const SceneFigures& scene = scenes.emplace_back(run_benchmark(file, options));
    for (const std::string& fault : scene.faults) say("WRONG ANSWER: " + fault);
  }

  fmt::print("{}", markdown_report(scenes));
  if (json) {
    json->write(json_report(scenes));
    json->commit();
  }
  return std::ranges::all_of(scenes, [](const auto& scene) { return scene.faults.empty(); });
}

}  // namespace
}  // namespace rayface::bench

int main(int argc, char** argv) try {
  return rayface::bench::run(rayface::bench::parse_options(argc, argv)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return dynamic_cast<const rayface::InputError*>(&error) != nullptr ? 2 : 1;
}
