#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "commands/commands.hpp"
#include "commands/hints.hpp"
#include "console/wording.hpp"
#include "rayface/check.hpp"
#include "rayface/mesh_format.hpp"
#include "session/common_options.hpp"
#include "session/pictures.hpp"
#include "session/session.hpp"

namespace rayface::cli {
namespace {

namespace fs = std::filesystem;

/// What the check of a face costs, in the rays of `count`, to choose the back end by.
constexpr std::uint64_t kLikelyRays = 256;

/// A library that is there already may be the input's own.
fs::path unused_library_path(const fs::path& obj) {
  fs::path path = fs::path(obj).replace_extension(".mtl");
  for (int number = 2; fs::exists(fs::symlink_status(path)); ++number) {
    path = obj.parent_path() / fmt::format("{}-{}.mtl", obj.stem().string(), number);
  }
  return path;
}

std::size_t faces_with(const CheckReport& report, Flaw flaw) {
  const auto found = std::ranges::find(report.findings, flaw, &Finding::flaw);
  return found == report.findings.end() ? 0 : found->faces.size();
}

constexpr std::size_t kMostSurfaces = 4;
constexpr std::size_t kMostFaces = 6;

/// The faces of one surface in a finding, as places in its lists.
struct Listed {
  std::uint32_t surface;
  std::vector<std::size_t> places;
};

/// The surface with the largest face comes first.
std::vector<Listed> by_surface(const Finding& finding, const Text& surfaces) {
  std::vector<Listed> lists;
  std::vector<std::size_t> list_of(surfaces.names.size(), finding.faces.size());
  for (std::size_t place = 0; place < finding.faces.size(); ++place) {
    const std::uint32_t surface = surfaces.of_row[finding.faces[place]];
    if (list_of[surface] == finding.faces.size()) {
      list_of[surface] = lists.size();
      lists.push_back({surface, {}});
    }
    lists[list_of[surface]].places.push_back(place);
  }
  return lists;
}

std::string surface_line(const Finding& finding, const Listed& listed, const std::string& name) {
  const std::size_t most = finding.others.empty() ? kMostFaces : kMostFaces / 2;
  std::vector<std::size_t> shown(listed.places.begin(),
                                 listed.places.begin() + std::min(listed.places.size(), most));
  std::ranges::sort(shown, {}, [&](std::size_t place) { return finding.faces[place]; });
  std::vector<std::string> faces;
  for (const std::size_t place : shown) {
    faces.push_back(fmt::to_string(finding.faces[place]));
    if (!finding.others.empty()) faces.back() += fmt::format(" (on {})", finding.others[place]);
  }
  const std::size_t unshown = listed.places.size() - shown.size();
  return fmt::format("    {}face {}{}\n",
                     name.empty() ? "" : fmt::format("'{}': ", printable(name)),
                     fmt::join(faces, ", "),
                     unshown > 0 ? fmt::format(" and {} more", fmt::group_digits(unshown)) : "");
}

std::string finding_text(const Finding& finding, const Text& surfaces) {
  const bool leaks = finding.flaw == Flaw::hole || finding.flaw == Flaw::opening;
  std::string text = fmt::format("{} {}: {}", finding.is_fault ? "Fault" : "Note",
                                 flaw_name(finding.flaw), counted(finding.faces.size(), "face"));
  if (finding.share > 0) {
    text += fmt::format(", {} of the {}", percentage(finding.share), leaks ? "rays" : "area");
  }
  text += fmt::format("\n  {}\n", finding.problem);
  const std::vector<Listed> lists = by_surface(finding, surfaces);
  for (const Listed& listed : std::span(lists).first(std::min(lists.size(), kMostSurfaces))) {
    text += surface_line(finding, listed, surfaces.names[listed.surface]);
  }
  if (lists.size() > kMostSurfaces) {
    text +=
        fmt::format("    and faces of {}\n", counted(lists.size() - kMostSurfaces, "more surface"));
  }
  return text + fmt::format("  {}\n\n", finding.advice);
}

/// A few lines for each finding. Faces are listed under the names that `by` gives, or without it
/// under the first of object, group and material that tells them apart.
std::string report_text(const Mesh& mesh, const CheckReport& report, std::optional<GroupBy> by) {
  const Text surfaces =
      by && *by != GroupBy::face ? surface_of_face(mesh, *by) : telling_names(mesh);
  std::string text;
  for (const Finding& finding : report.findings) text += finding_text(finding, surfaces);
  const std::size_t faults = std::ranges::count(report.findings, true, &Finding::is_fault);
  return text + fmt::format("{} in {}.\n",
                            faults == 0 ? "No faults" : counted(faults, "kind") + " of fault",
                            counted(mesh.face_count(), "face"));
}

class CheckCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"check",
            "Find reversed faces, holes and whatever else spoils a radiation model",
            {"check room.obj -o faults.png", "check room.obj --fix -o mended.obj"}};
  }

  void add_options(Parser& parser) override {
    common_.add_to(parser);
    parser.flag("--fix", fix_, "Turn reversed faces and drop duplicates, in a copy: -o FILE.obj");
    parser.flag("--strict", strict_, "Exit with status 1 if there is a fault");
    pictures_.add_options(parser);
  }

  void run(Ranks& ranks) override {
    const fs::path copy_path = take_copy_path();
    Session session(common_, ranks);
    OutputFile* const copy = fix_ ? &session.outputs().add(copy_path, ".obj") : nullptr;
    const Scene scene =
        session.prepare(kLikelyRays, [](const Scene& tiny) { static_cast<void>(check(tiny)); });

    CheckReport report;
    session.trace([&](const Progress& progress) {
      report = check(scene, {.seed = common_.seed,
                             .two_sided = common_.two_sided,
                             .progress = progress,
                             .recheck = fix_});
    });
    session.write([&] {
      if (copy) write_copy(scene, report, copy_path, *copy, session.outputs());
      return result(scene, report);
    });
    session.outputs().print(report_text(scene.mesh(), report, common_.by));
    session.report(report.rays, report.launch_stats);
    if (fix_) {
      spdlog::info(
          "Wrote {}, with {} turned{} and {} dropped", copy_path.string(),
          counted(faces_with(report, Flaw::inside_out) + faces_with(report, Flaw::reversed),
                  "face"),
          common_.scene.flip ? " after --flip" : "",
          counted(faces_with(report, Flaw::duplicate), "duplicate"));
    }
    if (strict_ && std::ranges::any_of(report.findings, &Finding::is_fault)) {
      throw Error(fmt::format("{} has faults", common_.scene_file.string()));
    }
  }

 private:
  /// Takes the OBJ file from among the outputs, all others of which get the table.
  fs::path take_copy_path() {
    std::vector<fs::path>& files = common_.output_files;
    const auto copies = std::stable_partition(files.begin(), files.end(), [](const fs::path& file) {
      return extension_of(file) != ".obj";
    });
    if (files.end() - copies != (fix_ ? 1 : 0)) {
      throw InputError(fix_ ? "--fix needs one -o FILE.obj for the mended copy"
                            : "-o FILE.obj needs --fix");
    }
    if (!fix_) return {};
    fs::path copy = std::move(files.back());
    files.pop_back();
    return copy;
  }

  [[nodiscard]] Result result(const Scene& scene, const CheckReport& report) const {
    if (common_.output_files.empty()) return {};
    return pictures_.result(scene, [&](GroupBy by) { return check_table(scene, report, by); });
  }

  /// An OBJ file is copied. Other formats, and what came through a pipe, are written anew.
  void write_copy(const Scene& scene, const CheckReport& report, const fs::path& path,
                  OutputFile& file, Outputs& outputs) const {
    const fs::path& source = common_.scene_file;
    if (mesh_format(source) == MeshFormat::obj && fs::is_regular_file(source)) {
      return write_fixed_obj(scene, report, source, path.parent_path(), file);
    }
    const Mesh mesh = fixed_mesh(scene, report);
    if (mesh.blocker_count > 0) {
      throw InputError(fmt::format("{}: OBJ cannot hold its obstructions; mend the file itself",
                                   source.string()));
    }
    if (mesh.material_library.empty()) return write_obj(mesh, file);
    const fs::path library = unused_library_path(path);
    write_mtl(mesh, outputs.add(library, ".mtl"));
    write_obj(mesh, file, library.filename());
  }

  CommonOptions common_{{.formats = Pictures::formats({".obj"}), .prints_csv = false}};
  Pictures pictures_{common_, {{"flaw"}}};
  bool fix_ = false;
  bool strict_ = false;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace rayface::cli
