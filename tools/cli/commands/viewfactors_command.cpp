#include <spdlog/spdlog.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "commands/commands.hpp"
#include "commands/hints.hpp"
#include "console/wording.hpp"
#include "ranks/ranks.hpp"
#include "rayface/mesh_format.hpp"
#include "rayface/write_matrix.hpp"
#include "session/common_options.hpp"
#include "session/session.hpp"

namespace rayface::cli {
namespace {

constexpr std::size_t kMostListed = 5;

/// The places of the values above 0. The first few are those of the largest, in order.
template <class T>
std::vector<std::uint32_t> worst_first(const std::vector<T>& values) {
  std::vector<std::uint32_t> places;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    if (values[i] > 0) places.push_back(i);
  }
  std::ranges::partial_sort(places, places.begin() + std::min(places.size(), kMostListed),
                            [&](std::uint32_t a, std::uint32_t b) {
                              return values[a] != values[b] ? values[a] > values[b] : a < b;
                            });
  return places;
}

template <class Describe>
std::string first_few(std::span<const std::uint32_t> items, Describe describe) {
  std::string list;
  for (const std::uint32_t item : items.first(std::min(items.size(), kMostListed))) {
    list += (list.empty() ? "" : ", ") + describe(item);
  }
  return items.size() > kMostListed ? list + ", ..." : list;
}

std::string describe_surface(const ViewFactors& matrix, std::uint32_t surface) {
  const char* const side = matrix.two_sided && surface % 2 != 0 ? "the back of " : "";
  return matrix.names.empty() ? fmt::format("{}face {}", side, matrix.name(surface))
                              : fmt::format("{}'{}'", side, matrix.name(surface));
}

void warn_of_backs(const Mesh& mesh, const ViewFactors& matrix, const OpenViews& open) {
  std::vector<std::uint64_t> received = matrix.report.received_back;
  received.resize(mesh.face_count() - mesh.blocker_count);
  const std::vector<std::uint32_t> faces = worst_first(received);
  if (faces.empty()) return;

  const Text objects = surface_of_face(mesh, GroupBy::object);
  const auto describe = [&](std::uint32_t face) { return describe_face(face, objects[face]); };
  const auto describe_loss = [&](std::uint32_t surface) {
    return fmt::format("{} ({:.3g})", describe_surface(matrix, surface), open.backs[surface]);
  };
  spdlog::warn("{} of the rays ended on the back of {}, reversed or a single sheet: {}",
               percentage(std::reduce(received.begin(), received.end()), matrix.report.rays),
               counted(faces.size(), "face"), first_few(faces, describe));
  spdlog::warn("backs take most of the view of {}",
               first_few(worst_first(open.backs), describe_loss));
}

void report_correction(const ViewFactors& matrix) {
  const ViewFactorReport& report = matrix.report;
  spdlog::info(
      "Before the correction, the residual was {:.2g} in reciprocity and {:.2g} in closure",
      report.reciprocity_residual, report.closure_residual);
  if (report.unplaced > 0) {
    spdlog::info("Scaling left up to {:.2g} of a row to <escaped>, <back> or the diagonal",
                 report.unplaced);
  }
  if (report.inconsistent.empty()) return;
  spdlog::warn(
      "the rays of {} break reciprocity by more than noise, so the correction is not to be trusted "
      "there (compare --raw): {}",
      counted(report.inconsistent.size(), "surface"),
      first_few(report.inconsistent,
                [&](std::uint32_t surface) { return describe_surface(matrix, surface); }));
}

void report_buried(const Scene& scene, const ViewFactorOptions& options) {
  const std::span<const double> open = scene.open_areas(options.two_sided);
  double buried = 0;
  const std::size_t sides = options.two_sided ? 2 : 1;
  for (std::size_t row = 0; row < open.size(); ++row)
    buried += scene.areas()[row / sides] - open[row];
  if (buried == 0) return;
  spdlog::info("{} of the area is buried, and {}",
               percentage(buried / std::accumulate(open.begin(), open.end(), buried)),
               options.open_area ? "left out" : "counts in <back>; --open-area leaves it out");
}

/// Logs how accurate a matrix is, and warns of all that its user should look into.
void summarise(const Scene& scene, const ViewFactors& matrix, std::uint64_t entries,
               const ViewFactorOptions& options) {
  spdlog::info("{} between {}, with standard errors up to {:.2g}", counted(entries, "view factor"),
               counted(matrix.size(), "surface"), matrix.report.largest_error);
  if (!options.raw) report_correction(matrix);
  if (matrix.report.capped) {
    spdlog::warn("--max-rays {} ended the run before the tolerance of {:g} was met",
                 options.max_rays, options.tolerance);
  }
  report_buried(scene, options);
  const OpenViews open(scene, matrix, options.by);
  warn_of_backs(scene.mesh(), matrix, open);
  hint_from(scene, matrix, open).log();
}

/// About what a face shoots under a tolerance, to choose the back end by.
std::uint64_t likely_rays(const ViewFactorOptions& options) {
  return options.rays > 0 ? options.rays : static_cast<std::uint64_t>(8 / options.tolerance);
}

struct TracedMatrix {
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
    parser.flag("--open-area", options_.open_area,
                "Give factors per open area, leaving out the parts that are buried");
    parser.names("--from", options_.from, "Compute only these rows, such as 'wall*'");
    parser.names("--to", options_.to, "Compute only these columns");
    parser.text("--zone", "NAME",
                "The zone or space of an EnergyPlus .idf [default: the scene's name]",
                [this](const std::string& name) { zone_ = name; });
  }

  void run(Ranks& ranks) override {
    options_.by = common_.by.value_or(usual_grouping());
    options_.two_sided = common_.two_sided;
    options_.seed = common_.seed;
    refuse_unfit_solver_input();
    Session session(common_, ranks);
    const Scene scene =
        session.prepare(likely_rays(options_), [raw = options_.raw](const Scene& tiny) {
          static_cast<void>(view_factors(tiny, {.rays = 1024, .raw = raw}));
        });

    TracedMatrix traced;
    session.trace([&](const Progress& progress) {
      options_.progress = progress;
      traced = trace(scene, ranks.sharing(scene, options_), session.outputs());
    });
    const ViewFactors& matrix = traced.matrix;
    session.split_from_trace("balance", matrix.report.balance_seconds);
    session.split_from_trace("fetch", matrix.report.fetch_seconds);
    session.split_from_trace("write", traced.write_seconds);

    session.write([&] { return unwritten_rows(scene, traced); });
    session.report(matrix.report.rays, matrix.report.launch_stats);
    summarise(scene, matrix, traced.entries, options_);
  }

 private:
  [[nodiscard]] bool writes(std::string_view format) const {
    return std::ranges::count(common_.output_files, format, extension_of) > 0;
  }

  /// A View3D scene says itself what its surfaces are, and the reader makes them objects.
  /// EnergyPlus goes by names, and Elmer by elements.
  [[nodiscard]] GroupBy usual_grouping() const {
    const bool has_surfaces =
        mesh_format(common_.scene_file) == MeshFormat::view3d && !writes(".dat");
    return has_surfaces || writes(".idf") ? GroupBy::object : GroupBy::face;
  }

  [[nodiscard]] std::string zone() const {
    const std::filesystem::path stem = common_.scene_file.stem();
    return zone_.value_or(extension_of(common_.scene_file) == ".gz" ? stem.stem() : stem);
  }

  /// Shows those writers an empty matrix of this kind, so that they refuse it before any ray is
  /// traced.
  void refuse_unfit_solver_input() const {
    if (!writes(".idf") && !writes(".dat")) return;
    ViewFactors empty;
    empty.two_sided = options_.two_sided;
    if (options_.by != GroupBy::face && options_.by != GroupBy::patch) empty.names = {""};
    OutputFile nowhere("/dev/null");
    if (writes(".idf")) write_energyplus(empty, zone(), nowhere);
    if (writes(".dat")) write_elmer(empty, nowhere);
  }

  /// Raw rows go out as they come, if the outputs allow it.
  [[nodiscard]] TracedMatrix trace(const Scene& scene, const ViewFactorOptions& options,
                                   Outputs& outputs) const {
    TracedMatrix traced;
    if (!options.raw || !outputs.takes_parts()) {
      traced.matrix = view_factors(scene, options);
      traced.entries = traced.matrix.factors.size();
      return traced;
    }
    traced.matrix = stream_view_factors(scene, options, [&](ViewFactors batch) {
      if (traced.batch) {
        const spdlog::stopwatch stopwatch;
        outputs.append(unwritten_rows(scene, traced));
        traced.begun = true;
        traced.write_seconds += stopwatch.elapsed().count();
      }
      traced.entries += batch.factors.size();
      traced.batch = std::move(batch);
    });
    return traced;
  }

  [[nodiscard]] Result unwritten_rows(const Scene& scene, const TracedMatrix& traced) const {
    const ViewFactors& rows = traced.batch ? *traced.batch : traced.matrix;
    return {csv_row_count(rows), [&](auto format, OutputFile& file, const auto& csv) {
              traced.begun ? append_csv(rows, file, csv) : write(scene, rows, format, file, csv);
            }};
  }

  void write(const Scene& scene, const ViewFactors& matrix, std::string_view format,
             OutputFile& file, const CsvOptions& csv) const {
    if (format == ".npz") return write_npz(matrix, file);
    if (format == ".mtx") return write_matrix_market(matrix, file, csv.threads);
    if (format == ".npy") return write_npy(matrix, file);
    if (format == ".txt")
      return write_view3d(matrix, emissivities(scene, matrix, options_.by), file);
    if (format == ".idf") return write_energyplus(matrix, zone(), file);
    if (format == ".dat") return write_elmer(matrix, file);
    if (format == ".png") return write_heat_map(matrix, file);
    write_csv(matrix, file, csv);
  }

  CommonOptions common_{
      {.formats = {".csv", ".npz", ".mtx", ".npy", ".txt", ".idf", ".dat", ".png"},
       .patches = true}};
  ViewFactorOptions options_;
  std::optional<std::string> zone_;
};

}  // namespace

std::unique_ptr<Command> viewfactors_command() { return std::make_unique<ViewFactorsCommand>(); }

}  // namespace rayface::cli
