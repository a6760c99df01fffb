// The core of rayface/_cast.py, which knows the array libraries.
#include "rayface/cast.hpp"

#include <nanobind/stl/tuple.h>

#include "inputs.hpp"
#include "rayface/cast_files.hpp"
#include "shared_scene.hpp"

namespace rayface::python {
namespace {

template <class T>
using Room = nb::ndarray<T, nb::c_contig>;

/// One call's rays and options, and the memory that they lie in.
class Call {
 public:
  Call(const SharedScene& scene, const VectorArray& origins, const VectorArray& directions,
       double max_distance, bool segments, bool fronts_only, Progress progress)
      : scene_(scene),
        origins_(origins),
        directions_(directions),
        device_{origins.device_type(), origins.device_id()},
        options_{.max_distance = max_distance,
                 .segments = segments,
                 .fronts_only = fronts_only,
                 .progress = interruptible(std::move(progress))} {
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

auto rays_from_file(const ReadOptions& options, const Path& path) {
  return without_gil([&] {
    const RayFile file = read_rays(path, options);
    std::vector<Point> origins(file.rays.size());
    std::vector<Point> directions(file.rays.size());
    for (std::size_t ray = 0; ray < file.rays.size(); ++ray) {
      origins[ray] = file.rays.origins[ray];
      directions[ray] = file.rays.directions[ray];
    }
    return std::tuple(std::move(origins), std::move(directions));
  });
}

}  // namespace

void bind_cast(nb::module_& module) {
  def_with_options(
      module, "read_rays", &rays_from_file,
      "Reads origins and directions from an (n, 6) .npy, or CSV with `ox,oy,oz,dx,dy,dz`.",
      std::tuple("path"_a), Member{"threads", &ReadOptions::threads});

  const auto column = [](const char* name) { return nb::arg(name).noconvert().none(); };
  nb::class_<Call>(module, "_CastQuery")
      .def(nb::init<const SharedScene&, const VectorArray&, const VectorArray&, double, bool, bool,
                    Progress>(),
           "scene"_a, "origins"_a, "directions"_a, "max_distance"_a, "segments"_a, "fronts_only"_a,
           "progress"_a.none(), nb::keep_alive<1, 2>())
      .def("cast_into", &Call::cast_into, column("face"), column("distance"), column("back"))
      .def("occluded", &Call::occluded)
      .def("cast_all", &Call::cast_all)
      .def("count_rays", &Call::count_rays, "hits"_a);
}

}  // namespace rayface::python
