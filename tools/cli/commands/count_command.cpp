#include <spdlog/spdlog.h>

#include <numeric>

#include "commands/commands.hpp"
#include "commands/hints.hpp"
#include "console/wording.hpp"
#include "ranks/ranks.hpp"
#include "rayface/count.hpp"
#include "rayface/surfaces.hpp"
#include "session/common_options.hpp"
#include "session/pictures.hpp"
#include "session/session.hpp"

namespace rayface::cli {
namespace {

/// Where the rays of the whole scene ended.
struct Totals {
  explicit Totals(const Counts& counts)
      : rays(sum(counts.rays)),
        front(sum(counts.hit_front)),
        back(sum(counts.hit_back)),
        escaped(sum(counts.escaped)) {}

  static std::uint64_t sum(const std::vector<std::uint64_t>& column) {
    return std::reduce(column.begin(), column.end());
  }

  std::uint64_t rays, front, back, escaped;
};

class CountCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {
        "count",
        "Shoot rays from every face and count where they end",
        {"count room.obj --by object --rays 1e4", "count room.obj -o counts.csv -o counts.png"}};
  }
  [[nodiscard]] bool shares_faces() const override { return true; }

  void add_options(Parser& parser) override {
    common_.add_to(parser);
    parser.number("--rays", rays_, 1, kMaxRays, "Rays from each face, such as 625 or 1e6");
    parser.choice("--hits", hits_, {{"first", HitMode::first}, {"all", HitMode::all}},
                  "Count each ray where it ends, or at every face that it would pass through");
    parser.path("--per-ray", per_ray_path_, "Write the face that each ray hit to a .npy file");
    pictures_.add_options(parser);
  }

  void run(Ranks& ranks) override {
    Session session(common_, ranks);
    OutputFile* per_ray_file =
        per_ray_path_.empty() ? nullptr : &session.outputs().add(per_ray_path_, ".npy");
    const Scene scene = session.prepare(rays_);

    Counts counts;
    session.trace(
        [&](const Progress& progress) { counts = shoot(ranks, scene, progress, per_ray_file); });
    const Totals totals(counts);
    const Hint hint = hits_ == HitMode::first ? hint_from(scene, counts) : Hint{};
    const LaunchStats launch_stats = counts.launch_stats;

    session.write([&] {
      return pictures_.result(scene, [&](GroupBy by) {
        const bool is_last = by == common_.by_or_face();
        return count_table(scene, is_last ? std::move(counts) : counts, by);
      });
    });
    session.report(totals.rays, launch_stats);
    if (hits_ == HitMode::all) {
      return spdlog::info("Found {} of fronts and {} of backs; {} met no face",
                          counted(totals.front, "crossing"), counted(totals.back, "crossing"),
                          percentage(totals.escaped, totals.rays));
    }
    spdlog::info("{} hit a front, {} hit a back, {} escaped", percentage(totals.front, totals.rays),
                 percentage(totals.back, totals.rays), percentage(totals.escaped, totals.rays));
    hint.log();
  }

 private:
  Counts shoot(Ranks& ranks, const Scene& scene, const Progress& progress,
               OutputFile* per_ray_file) const {
    CountOptions options{.rays = rays_,
                         .seed = common_.seed,
                         .two_sided = common_.two_sided,
                         .progress = progress,
                         .hits = hits_};
    if (!per_ray_file) return ranks.count(scene, options);

    NpyStream per_ray(*per_ray_file, scene.mesh().face_count() * common_.sides(), rays_);
    options.per_ray = [&](std::span<const std::int32_t> faces) { per_ray.append(faces); };
    Counts counts = ranks.count(scene, options);
    per_ray.finish();
    return counts;
  }

  CommonOptions common_{{.formats = Pictures::formats()}};
  Pictures pictures_{common_,
                     {{"received_front", "rays"},
                      {"received_back", "rays"},
                      {"hit_front", "rays"},
                      {"hit_back", "rays"},
                      {"escaped", "rays"}}};
  std::uint64_t rays_ = CountOptions{}.rays;
  HitMode hits_ = HitMode::first;
  std::filesystem::path per_ray_path_;
};

}  // namespace

std::unique_ptr<Command> count_command() { return std::make_unique<CountCommand>(); }

}  // namespace rayface::cli
