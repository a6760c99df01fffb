// The core of rayface/_cast.py, which knows the array libraries.
#include "rayface/cast.hpp"

#include <algorithm>

#include "inputs.hpp"
#include "rayface/cast_files.hpp"
#include "tables.hpp"

namespace rayface::python {
namespace {

template <class T>
using Room = nb::ndarray<T, nb::c_contig>;

/// One call's rays and options, and the memory that they lie in.
class Call {
 public:
  Call(CastOptions options, const SharedScene& scene, const VectorArray& origins,
       const VectorArray& directions)
      : scene_(scene),
        origins_(origins),
        directions_(directions),
        device_{origins.device_type(), origins.device_id()},
        options_(std::move(options)) {
    if (device_.device_type == nb::device::cpu::value) return;
    require_beside_origins(directions, "directions");
    if (scene.backend() != Backend::cuda || scene.options().device != device_.device_id) {
      const std::string device = std::to_string(device_.device_id);
      throw InputError("the rays lie on GPU " + device +
                       ", so the scene needs backend=\"cuda\", device=" + device);
    }
    options_.memory = Memory::device;
    // cudaStreamLegacy, which the arrays' producer has told to wait for them.
    options_.stream = reinterpret_cast<CUstream_st*>(1);  // NOLINT(performance-no-int-to-ptr)
  }

  void cast_into(const Room<std::int32_t>& face, const Room<float>& distance,
                 const Room<bool>& back) const {
    const HitColumns into{room(face, "face"), room(distance, "distance"),
                          reinterpret_cast<std::uint8_t*>(room(back, "back"))};
    scene_.query([&] { return rayface::cast_into(scene_, rays(), into, options_); });
  }

  [[nodiscard]] nb::object occluded() const {
    return share(scene_.query([&] { return rayface::occluded(scene_, rays(), options_); }).blocked);
  }

  [[nodiscard]] auto cast_all() const {
    const Crossings all = scene_.query([&] { return rayface::cast_all(scene_, rays(), options_); });
    return std::tuple(share(all.starts), share(all.hits.face), share(all.hits.distance),
                      share(all.hits.back));
  }

  [[nodiscard]] auto count_rays(HitMode hits) const {
    const RayCounts counts =
        scene_.query([&] { return rayface::count_rays(scene_, rays(), hits, options_); });
    return std::tuple(share(counts.received_front), share(counts.received_back));
  }

 private:
  [[nodiscard]] Rays rays() const { return {as_vectors(origins_), as_vectors(directions_)}; }

  template <class Array>
  void require_beside_origins(const Array& array, const std::string& name) const {
    if (array.device_type() != device_.device_type || array.device_id() != device_.device_id) {
      throw InputError(name + " must lie on the same device as the origins");
    }
  }

  template <class T>
  [[nodiscard]] T* room(const Room<T>& column, const std::string& name) const {
    if (!column.is_valid()) return nullptr;
    require_beside_origins(column, name);
    if (column.size() != origins_.shape(0))
      throw InputError(name + " must have a row for each ray");
    return column.data();
  }

  /// Nothing else refers to a result's columns, so Python may write to them.
  template <class T>
  [[nodiscard]] nb::object share(const Values<T>& column) const {
    const std::span<T> elements(const_cast<T*>(column.view().data()), column.size());
    return array_over<nb::array_api>(elements, keep(column), device_);
  }

  const SharedScene& scene_;
  VectorArray origins_, directions_;
  nb::dlpack::device device_;
  CastOptions options_;
};

auto rays_from_file(const Path& path, const ReadOptions& options) {
  const RayFile file = read_rays(path, options);
  std::vector<Point> origins(file.rays.size());
  std::vector<Point> directions(file.rays.size());
  for (std::size_t ray = 0; ray < file.rays.size(); ++ray) {
    origins[ray] = file.rays.origins[ray];
    directions[ray] = file.rays.directions[ray];
  }
  return std::tuple(std::move(origins), std::move(directions));
}

using HitArrays = std::tuple<Values<std::int32_t>, Values<float>, Values<std::uint8_t>>;

Hits as_hits(const HitArrays& arrays) {
  const auto& [face, distance, back] = arrays;
  if (back.size() != face.size()) throw InputError("the columns of the hits differ in length");
  return {face, distance, back, {}};
}

void bind_ray_tables(nb::module_& module) {
  module.def("_hits_table",
             [](const HitArrays& hits) { return to_columns(cast_table(as_hits(hits))); });
  module.def("_crossings_table", [](const Values<std::uint64_t>& starts, const HitArrays& arrays) {
    const Hits hits = as_hits(arrays);
    if (starts.size() == 0 || starts.view().back() != hits.face.size() ||
        !std::ranges::is_sorted(starts.view())) {
      throw InputError("the starts must rise to the number of hits");
    }
    return to_columns(cast_table(Crossings{starts, hits}));
  });
  module.def("_occlusion_table", [](const Values<std::uint8_t>& blocked) {
    return to_columns(cast_table(Occlusion{blocked, {}}));
  });

  using CountArrays = std::tuple<Values<std::uint64_t>, Values<std::uint64_t>>;
  def_table<CountArrays>(
      module, "_ray_counts_table",
      +[](const Scene& scene, const CountArrays& counts, GroupBy by) {
        return cast_table(scene, {std::get<0>(counts), std::get<1>(counts), {}}, by);
      },
      "counts", "");
}

}  // namespace

void bind_cast(nb::module_& module) {
  def_with_options(
      module, "read_rays",
      +[](const ReadOptions& options, const Path& path) {
        return read_abandonable(rays_from_file, path, options);
      },
      "Reads origins and directions from an (n, 6) .npy, or CSV with `ox,oy,oz,dx,dy,dz`.",
      std::tuple("path"_a), Member{"threads", &ReadOptions::threads});

  const auto column = [](const char* name) { return nb::arg(name).noconvert().none(); };
  nb::class_<Call> call(module, "_CastQuery");
  def_with_options(
      call, "__init__",
      +[](const CastOptions& options, Call* blank, const SharedScene& scene,
          const VectorArray& origins,
          const VectorArray& directions) { new (blank) Call(options, scene, origins, directions); },
      "The caller keeps the scene alive.", std::tuple("scene"_a, "origins"_a, "directions"_a),
      Member{"max_distance", &CastOptions::max_distance},
      Member{"segments", &CastOptions::segments}, Member{"fronts_only", &CastOptions::fronts_only},
      Member{"progress", &CastOptions::progress});
  call.def("cast_into", &Call::cast_into, column("face"), column("distance"), column("back"))
      .def("occluded", &Call::occluded)
      .def("cast_all", &Call::cast_all)
      .def("count_rays", &Call::count_rays, "hits"_a);
  bind_ray_tables(module);
}

}  // namespace rayface::python
