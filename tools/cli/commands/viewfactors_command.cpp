#include <spdlog/spdlog.h>

#include <optional>

#include "commands/commands.hpp"
#include "commands/hints.hpp"
#include "commands/matrix_summary.hpp"
#include "ranks/ranks.hpp"
#include "rayface/write_matrix.hpp"
#include "session/common_options.hpp"
#include "session/session.hpp"

namespace rayface::cli {
namespace {

/// About what a face shoots under a tolerance, to choose the back end by.
std::uint64_t likely_rays(const ViewFactorOptions& options) {
  return options.rays > 0 ? options.rays : static_cast<std::uint64_t>(8 / options.tolerance);
}

/// A View3D scene says itself what its surfaces are, and the reader makes them objects.
GroupBy usual_grouping(const std::filesystem::path& scene) {
  return extension_of(scene) == ".vs3" ? GroupBy::object : GroupBy::face;
}

struct Outcome {
  /// If it comes in batches, it lacks its entries.
  ViewFactors matrix;
  std::uint64_t entries = 0;
  /// The last batch so far, and whether earlier ones have been written.
  std::optional<ViewFactors> batch;
  bool begun = false;
  double write_seconds = 0;
};

class ViewFactorsCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"viewfactors",
            "Compute the view factors between surfaces, with their standard errors",
            {"viewfactors room.obj --by object",
             "viewfactors room.obj --tolerance 1e-3 -o factors.npz"}};
  }
  [[nodiscard]] bool shares_faces() const override { return true; }

  void add_options(Parser& parser) override {
    common_.add_to(parser);
    parser.real("--tolerance", "ERROR", options_.tolerance, kMinTolerance, 1,
                "The largest standard error that any entry may have");
    parser.number("--rays", options_.rays, 1, kMaxRays,
                  "Shoot this many rays for each face, instead of meeting a tolerance");
    parser.exclusive("--rays", "--tolerance");
    parser.number("--max-rays", options_.max_rays, 1, kMaxRays,
                  "The most rays that a surface may spend on the tolerance");
    parser.exclusive("--rays", "--max-rays");
    parser.flag("--raw", options_.raw, "Give plain shares of rays, without enforcing reciprocity");
    parser.names("--from", options_.from, "Compute only these rows, such as 'wall*'");
    parser.names("--to", options_.to, "Compute only these columns");
  }

  void run(Ranks& ranks) override {
    options_.by = common_.by.value_or(usual_grouping(common_.scene_file));
    options_.two_sided = common_.two_sided;
    options_.seed = common_.seed;
    Session session(common_, ranks);
    const Scene scene =
        session.prepare(likely_rays(options_), [raw = options_.raw](const Scene& tiny) {
          static_cast<void>(view_factors(tiny, {.rays = 1024, .raw = raw}));
        });

    Outcome outcome;
    session.trace([&](const Progress& progress) {
      options_.progress = progress;
      outcome = trace(scene, ranks.sharing(scene, options_), session.outputs());
    });
    const ViewFactors& matrix = outcome.matrix;
    session.split_from_trace("balance", matrix.report.balance_seconds);
    session.split_from_trace("fetch", matrix.report.fetch_seconds);
    session.split_from_trace("write", outcome.write_seconds);

    session.write([&] { return unwritten_rows(scene, outcome); });
    session.report(matrix.report.rays, matrix.report.launch_stats);
    summarise(scene.mesh(), matrix, outcome.entries, options_);
    hint_from(scene, matrix).log();
  }

 private:
  /// Raw rows go out as they come, if the outputs allow it.
  [[nodiscard]] Outcome trace(const Scene& scene, const ViewFactorOptions& options,
                              Outputs& outputs) const {
    Outcome outcome;
    if (!options.raw || !outputs.takes_parts()) {
      outcome.matrix = view_factors(scene, options);
      outcome.entries = outcome.matrix.factors.size();
      return outcome;
    }
    outcome.matrix = stream_view_factors(scene, options, [&](ViewFactors batch) {
      if (outcome.batch) {
        const spdlog::stopwatch stopwatch;
        outputs.append(unwritten_rows(scene, outcome));
        outcome.begun = true;
        outcome.write_seconds += stopwatch.elapsed().count();
      }
      outcome.entries += batch.factors.size();
      outcome.batch = std::move(batch);
    });
    return outcome;
  }

  [[nodiscard]] Result unwritten_rows(const Scene& scene, const Outcome& outcome) const {
    const ViewFactors& rows = outcome.batch ? *outcome.batch : outcome.matrix;
    return {csv_row_count(rows), [&](auto format, OutputFile& file, const auto& csv) {
              outcome.begun ? append_csv(rows, file, csv) : write(scene, rows, format, file, csv);
            }};
  }

  void write(const Scene& scene, const ViewFactors& matrix, std::string_view format,
             OutputFile& file, const CsvOptions& csv) const {
    if (format == ".npz") return write_npz(matrix, file);
    if (format == ".mtx") return write_matrix_market(matrix, file, csv.threads);
    if (format == ".npy") return write_npy(matrix, file);
    if (format == ".txt")
      return write_view3d(matrix, emissivities(scene, matrix, options_.by), file);
    if (format == ".png") return write_heat_map(matrix, file);
    write_csv(matrix, file, csv);
  }

  CommonOptions common_{
      {.formats = {".csv", ".npz", ".mtx", ".npy", ".txt", ".png"}, .patches = true}};
  ViewFactorOptions options_;
};

}  // namespace

std::unique_ptr<Command> viewfactors_command() { return std::make_unique<ViewFactorsCommand>(); }

}  // namespace rayface::cli
