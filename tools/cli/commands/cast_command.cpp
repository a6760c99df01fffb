#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "commands/commands.hpp"
#include "console/wording.hpp"
#include "rayface/cast_files.hpp"
#include "rayface/error.hpp"
#include "session/session.hpp"

namespace rayface::cli {
namespace {

enum class Wanted { first, any, all };

/// A query's result, with what the summary needs of it.
struct Outcome {
  std::function<Table()> table;
  std::uint64_t hits = 0;
  LaunchStats launch_stats;
};

std::uint64_t hits_in(const RayCounts& counts) {
  const auto front = counts.received_front.view();
  return std::transform_reduce(front.begin(), front.end(), counts.received_back.view().begin(),
                               std::uint64_t{0}, std::plus(), std::plus());
}

class CastCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"cast",
            "Trace your own rays; with --by, count them for each face or surface",
            {"cast room.obj rays.npy -o hits.npz", "cast room.obj rays.csv --by object"}};
  }

  void add_options(Parser& parser) override {
    common_.add_to(parser);
    parser.path("RAYS", rays_file_, "An (n, 6) .npy array, or CSV with ox,oy,oz,dx,dy,dz");
    parser.choice("--hits", wanted_,
                  {{"first", Wanted::first}, {"any", Wanted::any}, {"all", Wanted::all}},
                  "Each ray's first hit, whether it has any, or all its crossings");
    parser.real("--max-distance", "LENGTH", options_.max_distance, 0,
                std::numeric_limits<double>::infinity(),
                "Faces farther than this from a ray's origin are not hit");
    parser.flag("--segments", options_.segments, "End each ray at its origin plus its direction");
    parser.flag("--fronts-only", options_.fronts_only, "Let rays pass through the backs of faces");
  }

  void run(Ranks& ranks) override {
    if (common_.scene_file == "-" && rays_file_ == "-") {
      throw InputError("the scene and the rays cannot both come from standard input");
    }
    if (common_.by && wanted_ == Wanted::any) {
      throw InputError("--hits any finds no particular face, so it cannot be counted with --by");
    }
    Session session(common_, ranks);
    session.outputs().spare(rays_file_);
    RayFile file;
    session.timed("load_rays", [&] { file = read_rays(rays_file_, {common_.scene.threads}); });
    const Rays& rays = file.rays;
    // A ray that runs anywhere costs about as much as three from a face.
    const Scene scene = session.prepare(
        [&](std::uint64_t faces) { return 3 * rays.size() / std::max<std::uint64_t>(faces, 1); },
        [](const Scene& tiny) {
          const std::array<Point, 1> up{{{0, 0, 1}}};
          static_cast<void>(cast(tiny, {up, up}));
        });

    Outcome outcome;
    session.trace([&](const Progress& progress) {
      options_.progress = progress;
      outcome = query(scene, rays);
    });
    session.write([&] { return as_result(outcome.table()); });
    session.report(rays.size(), outcome.launch_stats);
    if (wanted_ == Wanted::all) {
      spdlog::info("Found {}", counted(outcome.hits, "crossing"));
    } else if (rays.size() > 0) {
      spdlog::info("{} hit a face", percentage(outcome.hits, rays.size()));
    }
  }

 private:
  [[nodiscard]] Outcome query(const Scene& scene, const Rays& rays) const {
    if (common_.by) {
      const HitMode mode = wanted_ == Wanted::all ? HitMode::all : HitMode::first;
      const RayCounts counts = count_rays(scene, rays, mode, options_);
      return {[&, counts] { return cast_table(scene, counts, *common_.by); }, hits_in(counts),
              counts.launch_stats};
    }
    if (wanted_ == Wanted::any) {
      const Occlusion found = occluded(scene, rays, options_);
      return {[=] { return cast_table(found); },
              rays.size() - std::ranges::count(found.blocked.view(), 0), found.launch_stats};
    }
    if (wanted_ == Wanted::all) {
      const Crossings found = cast_all(scene, rays, options_);
      return {[=] { return cast_table(found); }, found.hits.face.size(), found.hits.launch_stats};
    }
    const Hits hits = cast(scene, rays, options_);
    return {[=] { return cast_table(hits); },
            rays.size() - std::ranges::count(hits.face.view(), kEscaped), hits.launch_stats};
  }

  CommonOptions common_{{.faces_shoot = false}};
  std::filesystem::path rays_file_;
  Wanted wanted_ = Wanted::first;
  CastOptions options_;
};

}  // namespace

std::unique_ptr<Command> cast_command() { return std::make_unique<CastCommand>(); }

}  // namespace rayface::cli
