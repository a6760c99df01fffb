#include "rayface/check.hpp"

#include "files.hpp"
#include "tables.hpp"

namespace nanobind::detail {
// NOLINTNEXTLINE(readability-identifier-naming)
RAYFACE_CHOICES(rayface::Flaw, "inside_out", "reversed", "hole", "duplicate", "overlapping",
                "thin_sheet", "hidden", "bent", "no_area", "outward", "opening", "inset");
}  // namespace nanobind::detail

namespace rayface::python {
namespace {

void bind_mending(nb::module_& module) {
  module.def(
      "fixed_mesh",
      [](const SharedScene& scene, const CheckReport& report) {
        return scene.query([&] { return fixed_mesh(scene, report); });
      },
      "scene"_a, "report"_a, "The mesh with reversed faces turned, and duplicates dropped.");
  module.def(
      "write_fixed_obj",
      [](const SharedScene& scene, const CheckReport& report, const Path& source,
         const Path& path) {
        if (std::error_code missing; std::filesystem::equivalent(source, path, missing)) {
          throw InputError(path.string() + ": this is the source, and is never overwritten");
        }
        write_file(path, [&](OutputFile& file) {
          const auto lock = scene.hold();
          write_fixed_obj(scene, report, source, std::filesystem::absolute(path).parent_path(),
                          file);
        });
      },
      "scene"_a, "report"_a, "source"_a, "path"_a,
      "Copies the OBJ file that the scene came from, with the changes of `fixed_mesh`.");
  module.def(
      "write_obj",
      [](const Mesh& mesh, const Path& path, const std::string& library) {
        write_file(path, [&](OutputFile& file) { write_obj(mesh, file, library); });
      },
      "mesh"_a, "path"_a, "library"_a = "", "Writes a mesh as OBJ, naming the MTL file `library`.");
  module.def(
      "write_mtl",
      [](const Mesh& mesh, const Path& path) {
        write_file(path, [&](OutputFile& file) { write_mtl(mesh, file); });
      },
      "mesh"_a, "path"_a, "Writes the mesh's material library.");
}

}  // namespace

void bind_check(nb::module_& module) {
  def_record<Finding>(
      module, "Finding", "All the faces that have one flaw.", Member{"flaw", &Finding::flaw},
      Member{"is_fault", &Finding::is_fault, "False for a note."},
      Member{"faces", &Finding::faces, "The largest first."},
      Member{"others", &Finding::others, "The face that each lies on, if the flaw has one."},
      Member{"share", &Finding::share, "Of the scene's area, or for a gap, of the room's rays."},
      Member{"problem", &Finding::problem}, Member{"advice", &Finding::advice});
  def_record<CheckReport>(module, "CheckReport", "What `check` found, the gravest first.",
                          Member{"findings", &CheckReport::findings},
                          Member{"rays", &CheckReport::rays},
                          Member{"launch_stats", &CheckReport::launch_stats});

  def_with_options(
      module, "check",
      +[](const CheckOptions& options, const SharedScene& scene) {
        return scene.query([&] { return check(scene, options); });
      },
      "Finds what spoils a radiation model, such as reversed faces, holes and duplicates.",
      std::tuple("scene"_a), Member{"seed", &CheckOptions::seed},
      Member{"two_sided", &CheckOptions::two_sided}, Member{"progress", &CheckOptions::progress});
  def_table<CheckReport>(module, "check_table", check_table, "report",
                         "The columns of `rayface check`.");
  bind_mending(module);
}

}  // namespace rayface::python
