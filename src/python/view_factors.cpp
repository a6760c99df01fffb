#include "rayface/view_factors.hpp"

#include "files.hpp"
#include "inputs.hpp"
#include "rayface/write_matrix.hpp"
#include "shared_scene.hpp"

namespace rayface::python {
namespace {

void bind_report(nb::module_& module) {
  using Report = ViewFactorReport;
  def_record<Report>(
      module, "ViewFactorReport", "How far a matrix can be trusted, and what it cost.",
      Member{"capped", &Report::capped, "Whether `max_rays` ended the run."},
      Member{"largest_error", &Report::largest_error},
      Member{"reciprocity_residual", &Report::reciprocity_residual, "Before the correction."},
      Member{"closure_residual", &Report::closure_residual, "Before the correction."},
      Member{"unplaced", &Report::unplaced, "The largest part of a row that it could not place."},
      Member{"inconsistent", &Report::inconsistent, "Surfaces whose residual is more than noise."},
      Member{"received_back", &Report::received_back, "The rays that ended on each face's back."},
      Member{"rays", &Report::rays}, Member{"launch_stats", &Report::launch_stats},
      Member{"trace_seconds", &Report::trace_seconds},
      Member{"balance_seconds", &Report::balance_seconds},
      Member{"fetch_seconds", &Report::fetch_seconds});
}

std::size_t checked(const ViewFactors& matrix, std::size_t surface) {
  if (surface >= matrix.size()) throw nb::index_error("there is no such surface");
  return surface;
}

void bind_matrix(nb::module_& module) {
  def_record<FactorColumn>(module, "FactorColumn", "A view factor for each surface, and its error.",
                           Member{"factors", &FactorColumn::factors},
                           Member{"errors", &FactorColumn::errors});

  auto type = def_record<ViewFactors>(
      module, "ViewFactors",
      "A sparse matrix in compressed rows: (i, j) is the share of what leaves i that reaches j.",
      Member{"two_sided", &ViewFactors::two_sided},
      Member{"names", &ViewFactors::names, "Of each object, group or material. Empty by face."},
      Member{"areas", &ViewFactors::areas}, Member{"rays", &ViewFactors::rays},
      Member{"row_starts", &ViewFactors::row_starts}, Member{"columns", &ViewFactors::columns},
      Member{"factors", &ViewFactors::factors},
      Member{"errors", &ViewFactors::errors, "The standard error of each factor."},
      Member{"escaped", &ViewFactors::escaped, "The share of each row that meets nothing."},
      Member{"back", &ViewFactors::back,
             "The share of each row that meets a back or a blocker, or is buried."},
      Member{"geometry", &ViewFactors::geometry, "A hash of the faces, which the solvers check."},
      Member{"report", &ViewFactors::report});
  type.def_prop_ro("size", &ViewFactors::size, "The number of surfaces.");
  type.def(
      "factor",
      [](const ViewFactors& matrix, std::size_t from, std::size_t to) {
        return matrix.factor(checked(matrix, from), checked(matrix, to));
      },
      "from_"_a, "to"_a, "One entry, which is 0 if it is not stored.");
  type.def(
      "name",
      [](const ViewFactors& matrix, std::size_t i) { return matrix.name(checked(matrix, i)); },
      "surface"_a, "A surface's name or face number, without its side.");
  type.def(
      "to_scipy",
      [](nb::handle matrix, bool errors) { return array_helper("csr")(matrix, errors); },
      "errors"_a = false,
      nb::sig("def to_scipy(self, errors: bool = False) -> scipy.sparse.csr_array"),
      "The factors, or their standard errors, as a read-only view for SciPy.");
}

/// Binds a writer that needs nothing but the matrix.
void def_writer(nb::module_& module, const char* name,
                void (*write)(const ViewFactors&, OutputFile&), const char* doc) {
  const auto call = [write](const ViewFactors& matrix, const Path& path) {
    write_file(path, [&](OutputFile& file) { write(matrix, file); });
  };
  module.def(name, call, "matrix"_a, "path"_a, doc);
}

void bind_writers(nb::module_& module) {
  def_writer(
      module, "write_csv", [](const auto& matrix, auto& file) { write_csv(matrix, file); },
      "Writes a matrix as `from,to,factor,stderr`.");
  module.def(
      "write_csv",
      [](const ViewFactors& matrix, SharedFile& into) {
        into.write([&](OutputFile& file) { write_csv(matrix, file); });
      },
      "matrix"_a, "file"_a, "Writes the first batch of `stream_view_factors`.");
  module.def(
      "append_csv",
      [](const ViewFactors& matrix, SharedFile& into) {
        into.write([&](OutputFile& file) { append_csv(matrix, file); });
      },
      "matrix"_a, "file"_a, "Writes a later batch, without the header.");
  def_writer(module, "write_npz", write_npz, "Writes a matrix for `scipy.sparse.load_npz`.");
  def_writer(module, "write_npy", write_npy, "Writes the dense matrix.");
  def_writer(
      module, "write_matrix_market",
      [](const auto& matrix, auto& file) { write_matrix_market(matrix, file); },
      "Writes the Matrix Market coordinate format.");
  def_writer(module, "write_heat_map", write_heat_map, "Draws the matrix as a PNG.");
  def_writer(module, "write_elmer", write_elmer,
             "Writes a matrix by face as Elmer's ViewFactors.dat.");
  module.def(
      "write_energyplus",
      [](const ViewFactors& matrix, const std::string& zone, const Path& path) {
        write_file(path, [&](OutputFile& file) { write_energyplus(matrix, zone, file); });
      },
      "matrix"_a, "zone"_a, "path"_a,
      "Writes EnergyPlus's ZoneProperty:UserViewFactors:BySurfaceName.");
  module.def(
      "write_view3d",
      [](const ViewFactors& matrix, const std::vector<double>& emissivities, const Path& path) {
        write_file(path, [&](OutputFile& file) { write_view3d(matrix, emissivities, file); });
      },
      "matrix"_a, "emissivities"_a, "path"_a, "Writes View3D's dense text format.");
  module.def(
      "emissivities",
      [](const SharedScene& scene, const ViewFactors& matrix, GroupBy by) {
        return scene.query([&] { return emissivities(scene, matrix, by); });
      },
      "scene"_a, "matrix"_a, "by"_a = GroupBy::face,
      "For each surface, 1 less the mean reflectance of its materials.");
}

using Options = ViewFactorOptions;

/// Binds a query that takes the options of a matrix.
template <class Call, class Names>
void def_query(nb::module_& module, const char* name, Call call, const char* doc,
               const Names& names) {
  def_with_options(module, name, call, doc, names, Member{"by", &Options::by},
                   Member{"two_sided", &Options::two_sided},
                   Member{"tolerance", &Options::tolerance}, Member{"max_rays", &Options::max_rays},
                   Member{"rays", &Options::rays}, Member{"seed", &Options::seed},
                   Member{"raw", &Options::raw}, Member{"open_area", &Options::open_area},
                   Member{"from_", &Options::from}, Member{"to", &Options::to},
                   Member{"workers", &Options::workers}, Member{"progress", &Options::progress});
}

void bind_parts(nb::module_& module) {
  def_record<FactorRound>(module, "FactorRound", "A round of rays, for workers to share.",
                          Member{"number", &FactorRound::number},
                          Member{"rays", &FactorRound::rays});
  using Part = FactorPart;
  def_record<Part>(
      module, "FactorPart", "Where some faces' rays ended in one round.", Member{"job", &Part::job},
      Member{"rows", &Part::rows}, Member{"row_starts", &Part::row_starts},
      Member{"columns", &Part::columns}, Member{"hits", &Part::hits},
      Member{"errors", &Part::errors}, Member{"shared_hits", &Part::shared_hits},
      Member{"received_back", &Part::received_back}, Member{"launch_stats", &Part::launch_stats});
  def_query(
      module, "view_factor_part",
      +[](const Options& options, const SharedScene& scene, const FaceRange& faces,
          const FactorRound& round) {
        return scene.query([&] { return view_factor_part(scene, options, faces, round); });
      },
      "Shoots some faces' rays of a round. The mesh and the options must be those of the matrix.",
      std::tuple("scene"_a, "faces"_a, "round"_a = FactorRound{}));
}

}  // namespace

void bind_view_factors(nb::module_& module) {
  bind_report(module);
  bind_matrix(module);
  bind_writers(module);
  bind_parts(module);
  module.def(
      "read_view_factors",
      [](const Path& path) { return read_abandonable(read_view_factors, path); }, "path"_a,

      "Reads a matrix that `write_npz` wrote, without its report.");

  def_query(
      module, "view_factors",
      +[](const Options& options, const SharedScene& scene) {
        return scene.query([&] { return view_factors(scene, options); });
      },
      R"(
Estimates the view factors between a scene's surfaces.

Rays are added until no entry's standard error is above `tolerance`, unless `rays` fixes them for
each face. Reciprocity and closure are enforced unless `raw` is set. `from_` and `to` choose rows
and columns by name or shell pattern. `workers(round)` may shoot each round in place of the scene,
and returns `view_factor_part` for ranges that hold each face once. Factors are per whole area,
with the buried share in `back`, unless `open_area` is set.)",
      std::tuple("scene"_a));
  def_query(
      module, "stream_view_factors",
      +[](const Options& options, const SharedScene& scene,
          const std::function<void(ViewFactors)>& take) {
        return scene.query([&] { return stream_view_factors(scene, options, take); });
      },
      "Hands `take` a raw matrix of any size in batches of rows, and returns all but the entries.",
      std::tuple("scene"_a, "take"_a));
}

}  // namespace rayface::python
