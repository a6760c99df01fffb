#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "commands/check_report.hpp"
#include "commands/commands.hpp"
#include "console/wording.hpp"
#include "rayface/check.hpp"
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
    if (extension_of(source) == ".obj" && fs::is_regular_file(source)) {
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
