#include <spdlog/spdlog.h>

#include <algorithm>

#include "commands/commands.hpp"
#include "commands/hints.hpp"
#include "commands/sun_source.hpp"
#include "console/wording.hpp"
#include "ranks/ranks.hpp"
#include "rayface/error.hpp"
#include "rayface/sun.hpp"
#include "session/common_options.hpp"
#include "session/pictures.hpp"
#include "session/session.hpp"

namespace rayface::cli {
namespace {

/// A CSV or NPZ file that an option asks for beside the main result.
class SideTable {
 public:
  void open(Outputs& outputs) {
    if (path.empty()) return;
    format_ = extension_of(path) == ".npz" ? ".npz" : ".csv";
    file_ = &outputs.add(path, format_);
  }

  template <class Make>
  void write(Make make_table, unsigned threads) {
    if (file_ != nullptr) as_result(make_table()).write(format_, *file_, {.threads = threads});
  }

  std::filesystem::path path;

 private:
  std::string_view format_;
  OutputFile* file_ = nullptr;
};

class SunCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"sun",
            "Find each face's sun hours, exposure and view of the sky",
            {"sun city.obj --place 48.14,11.58 --from 2025-03-21 --max-edge 10 -o day.png",
             "sun city.obj --place 48.14,11.58 --from 2025-06-01 --to 2025-08-31 --by object"}};
  }
  [[nodiscard]] bool shares_faces() const override { return true; }

  void add_options(Parser& parser) override {
    common_.add_to(parser);
    source_.add_options(parser);
    parser.real("--north", "DEGREES", north_, -360, 360,
                "How far north lies anticlockwise of +y, or of -z if y is up");
    parser.number("--rays", options_.rays, 1, kMaxRays,
                  "Rays from each face in each direction [16; more for under 64 directions]");
    parser.number("--sky-rays", options_.sky_rays, 0, kMaxRays,
                  "Rays from each face for its sky and ground views; 0 for none");
    parser.flag("--sky-patches", options_.sky_patches,
                "Add the view factors to the 145 Tregenza patches");
    parser.path("--per-direction", per_direction_.path,
                "Write each direction's own results to a .csv or .npz file");
    parser.path("--sun-path", sun_path_.path, "Write the directions to a .csv or .npz file");
    pictures_.add_options(parser);
  }

  void run(Ranks& ranks) override {
    const bool has_sun = source_.is_given();
    if (!has_sun) allow_sky_alone();
    if (shows_sun_alone()) options_.sky_rays = 0;
    Session session(common_, ranks);
    per_direction_.open(session.outputs());
    sun_path_.open(session.outputs());
    session.outputs().spare(source_.file());
    const Scene scene = session.prepare(expected_rays());
    const Compass compass = orient(scene.mesh());
    const auto directions = has_sun ? source_.directions(compass) : std::vector<SunDirection>();

    Sunlight light;
    session.trace([&](const Progress& progress) {
      light = ranks.sun(scene, directions, compass, query_options(progress));
    });
    if (!has_sun) light.sun_hours = light.sunlit = light.exposure = {};

    session.write([&] {
      const unsigned threads = common_.scene.threads;
      sun_path_.write([&] { return sun_path_table(directions, compass); }, threads);
      per_direction_.write([&] { return per_direction_table(scene, light, common_.by_or_face()); },
                           threads);
      return pictures_.result(scene, [&](GroupBy by) { return sun_table(scene, light, by); });
    });
    session.report(light.rays, light.launch_stats);
    hint_from_sky(light.sky_view).log();
    if (!has_sun) return;
    spdlog::info("The sun is up for {:.6g} h over {}; the sunniest face gets {:.6g} h",
                 light.daylight_hours, counted(directions.size(), "direction"),
                 std::ranges::max(light.sun_hours));
  }

 private:
  void allow_sky_alone() {
    if (options_.sky_rays == 0 || !per_direction_.path.empty() || !sun_path_.path.empty()) {
      throw InputError("there is no sun: give --place or --directions");
    }
    spdlog::info("Without --place or --directions, only the sky and ground views are found");
    pictures_.default_to("sky_view");
  }

  /// Whether all outputs are pictures that have no use for the sky's rays.
  [[nodiscard]] bool shows_sun_alone() const {
    const auto is_png = [](const auto& path) { return extension_of(path) == ".png"; };
    return pictures_.wanted() && std::ranges::all_of(common_.output_files, is_png) &&
           !pictures_.field().ends_with("_view") && !options_.sky_patches;
  }

  /// About half of the directions lie behind a face.
  [[nodiscard]] std::uint64_t expected_rays() const {
    const std::size_t count = std::min(source_.rough_count(), kMaxSunDirections);
    const std::uint64_t rays = options_.rays.value_or(usual_sun_rays(count));
    return options_.sky_rays + std::min<std::uint64_t>(rays, UINT32_MAX) * count / 2;
  }

  /// A wrong axis would light the scene from its side, so a doubtful one is never taken.
  Compass orient(const Mesh& mesh) {
    std::optional<Up>& up = pictures_.options.view.up;
    const bool guessed = !up;
    if (guessed) up = guess_up(mesh);
    if (!up) {
      throw InputError(
          fmt::format("{}: its shape does not show which way is up; give --up y or --up z",
                      common_.scene_file.string()));
    }
    spdlog::info("Up is +{}{}, and north is {}{}", up == Up::y ? 'y' : 'z',
                 guessed ? " by the scene's shape (--up sets it)" : "",
                 north_ == 0 ? "" : fmt::format("{}° anticlockwise of ", north_),
                 up == Up::y ? "-z" : "+y");
    return {*up, north_};
  }

  [[nodiscard]] SunOptions query_options(const Progress& progress) const {
    SunOptions options = options_;
    options.seed = common_.seed;
    options.two_sided = common_.two_sided;
    options.per_direction = !per_direction_.path.empty();
    options.progress = progress;
    return options;
  }

  CommonOptions common_{{.formats = Pictures::formats(), .patches = true}};
  Pictures pictures_{
      common_,
      {{"sun_hours", "h"}, {"sunlit"}, {"exposure"}, {"sky_view"}, {"ground_view"}, {"open_area"}}};
  SunSource source_;
  SunOptions options_;
  double north_ = 0;
  SideTable per_direction_, sun_path_;
};

}  // namespace

std::unique_ptr<Command> sun_command() { return std::make_unique<SunCommand>(); }

}  // namespace rayface::cli
