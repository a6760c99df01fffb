#include "rayface/count.hpp"

#include "rayface/parts.hpp"
#include "shared_scene.hpp"

// NOLINTBEGIN(readability-identifier-naming): nanobind fixes the names.
/// A piece of the per-ray table is copied, since Python may keep it.
template <>
struct nb::detail::type_caster<std::span<const std::int32_t>> {
  using Vector = make_caster<std::vector<std::int32_t>>;
  NB_TYPE_CASTER(std::span<const std::int32_t>, make_caster<Vector::Array>::Name)

  static handle from_cpp(Value piece, rv_policy /*policy*/, cleanup_list* call) noexcept {
    using Column = rayface::Values<std::int32_t>;
    return make_caster<Column>::from_cpp(Column::borrow(piece), rv_policy::copy, call);
  }
};
// NOLINTEND(readability-identifier-naming)

namespace rayface::python {

void bind_count(nb::module_& module) {
  module.attr("ESCAPED") = kEscaped;
  module.attr("NOT_SHOT") = kNotShot;

  def_record<Counts>(
      module, "Counts",
      "Columns with a row for each face. With two sides, row 2f is a front and 2f + 1 its back.",
      Member{"two_sided", &Counts::two_sided},
      Member{"rays", &Counts::rays, "The rays that the row shot."},
      Member{"hit_front", &Counts::hit_front, "Those that ended on the front of a face."},
      Member{"hit_back", &Counts::hit_back, "Those that ended on the back of a face."},
      Member{"escaped", &Counts::escaped, "Those that met no face."},
      Member{"received_front", &Counts::received_front, "All rays that ended on this front."},
      Member{"received_back", &Counts::received_back, "All rays that ended on this back."},
      Member{"launch_stats", &Counts::launch_stats});

  def_with_options(
      module, "count",
      +[](const CountOptions& options, const SharedScene& scene) {
        return scene.query([&] { return count(scene, options); });
      },
      R"(
Shoots `rays` cosine-weighted rays from every face, and counts where they end.

With `hits="all"` they pass through faces and are counted at each. Only `faces` shoot, if given.
`per_ray` is handed the rows x rays table of the face that each ray hit, in flat pieces.
`progress(done, total)` is called about ten times a second, and may raise to cancel.)",
      std::tuple("scene"_a), Member{"rays", &CountOptions::rays},
      Member{"seed", &CountOptions::seed}, Member{"two_sided", &CountOptions::two_sided},
      Member{"hits", &CountOptions::hits}, Member{"faces", &CountOptions::faces},
      Member{"per_ray", &CountOptions::per_ray}, Member{"progress", &CountOptions::progress});

  module.def("faces_of_worker", &faces_of_worker, "face_count"_a, "worker"_a, "workers"_a,
             "One worker's faces, in short runs all over the mesh. Workers are numbered from 0.");
  module.def("merge", releasing(nb::overload_cast<std::vector<Counts>>(&merge)), "parts"_a,
             "Adds up the counts of several ranges of faces.");
}

}  // namespace rayface::python
