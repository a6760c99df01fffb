#include "inputs.hpp"
#include "rayface/devices.hpp"
#include "shared_scene.hpp"

namespace rayface::python {
namespace {

void bind_devices(nb::module_& module) {
  def_record<DeviceLimits>(module, "DeviceLimits", "What a card allows in one kernel launch.",
                           Member{"threads_per_block", &DeviceLimits::threads_per_block},
                           Member{"block", &DeviceLimits::block},
                           Member{"grid", &DeviceLimits::grid},
                           Member{"registers_per_block", &DeviceLimits::registers_per_block});
  def_record<Device>(
      module, "Device", "A CUDA card.", Member{"index", &Device::index},
      Member{"name", &Device::name}, Member{"compute_major", &Device::compute_major},
      Member{"compute_minor", &Device::compute_minor},
      Member{"multiprocessors", &Device::multiprocessors},
      Member{"memory_bytes", &Device::memory_bytes},
      Member{"watchdog", &Device::watchdog,
             "Whether the system ends kernels that run for seconds."},
      Member{"limits", &Device::limits},
      Member{"problem", &Device::problem, "Why rayface cannot use this card. Empty if it can."});

  module.def("list_devices", releasing(&list_devices),
             "Lists the CUDA cards. Raises DeviceError, with the reason, if there is none.");
  module.def(
      "start_device", [](int index) { run_without_gil([&] { start_device(index); }); },
      "index"_a = 0, "Starts CUDA on a card now, which the first scene would otherwise wait for.");
}

using MeshSource = std::variant<const Mesh*, Path, MeshioMesh>;

Mesh mesh_of(const MeshSource& source, unsigned threads) {
  if (const auto* const cells = std::get_if<MeshioMesh>(&source)) return mesh_from_meshio(*cells);
  const Path* path = std::get_if<Path>(&source);
  if (!path) return without_gil([&] { return *std::get<const Mesh*>(source); });
  return read_abandonable(read_mesh, *path, ReadOptions{threads});
}

void make_scene(const SceneOptions& options, SharedScene* scene, const MeshSource& source) {
  Mesh mesh = mesh_of(source, options.threads);
  const std::size_t bytes = std::span(mesh.corners).size_bytes();
  auto prepare = [own = std::move(mesh), options]() mutable {
    return Scene(std::move(own), options);
  };
  new (scene) SharedScene(abandonable(bytes, std::move(prepare)));
}

}  // namespace

void bind_scene(nb::module_& module) {
  bind_devices(module);
  def_record<LaunchStats>(module, "LaunchStats", "The kernel launches of a query. Zero on the CPU.",
                          Member{"launches", &LaunchStats::launches},
                          Member{"max_grid", &LaunchStats::max_grid});

  def_record<FaceRange>(
      module, "FaceRange", "The faces from `first` up to `end`, in steps.",
      Member{"first", &FaceRange::first}, Member{"end", &FaceRange::end},
      Member{"step", &FaceRange::step},
      Member{"width", &FaceRange::width, "The neighbouring faces that each step takes."})
      .def(nb::init<std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t>(), "first"_a = 0,
           "end"_a = FaceRange{}.end, "step"_a = 1, "width"_a = 1);

  nb::class_<SharedScene> type(
      module, "Scene",
      "A mesh made ready for rays. Prepare it once, and query it from any thread.");
  def_with_options(type, "__init__", &make_scene, R"(
Prepares a mesh, a `meshio.Mesh`, or the mesh in a file.

The back end "auto" takes a GPU if one works and `expected_rays` from each face repay starting it.
`threads` of 0 uses all cores. `flip` swaps the front and the back of every face.)",
                   std::tuple("mesh"_a), Member{"backend", &SceneOptions::backend},
                   Member{"device", &SceneOptions::device},
                   Member{"threads", &SceneOptions::threads},
                   Member{"method", &SceneOptions::method}, Member{"flip", &SceneOptions::flip},
                   Member{"expected_rays", &SceneOptions::expected_rays});

  type.def(
      "move_vertices",
      [](SharedScene& scene, const ArrayLike& vertices) {
        scene.move(as_vectors(host_vectors(vertices, "vertices")));
      },
      "vertices"_a, "Gives each vertex a new place. Raises Error while a query is running.");
  type.def_prop_ro("mesh", &SharedScene::snapshot,
                   "The mesh as it is now. A later `move_vertices` does not change it.");
  type.def("__repr__", [](const SharedScene& scene) {
    return nb::str("<rayface.Scene of {:,} faces on {} ({})>")
        .format(scene.mesh().face_count(), scene.backend(), scene.device_name());
  });
  type.def_prop_ro(
      "areas",
      [](const SharedScene& scene) {
        return scene.query([&] { return std::vector(scene.areas().begin(), scene.areas().end()); });
      },
      nb::rv_policy::copy, "A copy of the area of each face.");
  type.def(
      "open_areas",
      [](const SharedScene& scene, bool two_sided) {
        return scene.query([&] {
          const std::span<const double> areas = scene.open_areas(two_sided);
          return std::vector(areas.begin(), areas.end());
        });
      },
      "two_sided"_a = false, "The area that is not buried, for each face or for each side.");
  type.def_prop_ro("backend", &Scene::backend, "The back end that was taken.");
  type.def_prop_ro("device_name", &Scene::device_name);
  type.def_prop_ro(
      "memory_bytes",
      [](const SharedScene& scene) { return scene.query([&] { return scene.memory_bytes(); }); },
      "The memory that the prepared faces and their tree take on the back end.");
}

}  // namespace rayface::python
