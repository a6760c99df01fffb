#include <algorithm>

#include "inputs.hpp"
#include "rayface/elements.hpp"
#include "rayface/error.hpp"
#include "rayface/make_mesh.hpp"

namespace rayface::python {
namespace {

using IndexArray = nb::ndarray<const std::int64_t, nb::c_contig, nb::device::cpu>;
using Names = std::optional<ArrayLike>;

Indices as_indices(const IndexArray& array) { return {array.data(), array.size()}; }

Mesh geometry_from(const ArrayLike& vertices, const ArrayLike& faces, nb::handle face_starts) {
  const VectorArray points = host_vectors(vertices, "vertices");
  const nb::object polygons = array_helper("polygons")(faces, face_starts);
  const auto corners = nb::cast<IndexArray>(polygons[0]);
  const auto starts = nb::cast<std::optional<IndexArray>>(polygons[1]);
  return without_gil([&] {
    if (starts) return make_mesh(as_vectors(points), as_indices(corners), as_indices(*starts));
    if (corners.ndim() == 1) return make_mesh_from_cells(as_vectors(points), as_indices(corners));
    return make_mesh(as_vectors(points), as_indices(corners), corners.shape(1));
  });
}

Mesh mesh_from(const ArrayLike& vertices, const ArrayLike& faces,
               const std::optional<ArrayLike>& face_starts, const Names& objects,
               const Names& groups, const Names& materials, std::vector<Material> library) {
  Mesh mesh = geometry_from(vertices, faces, nb::cast(face_starts));
  const auto labels = [&](const Names& names, const std::string& kind) {
    if (!names) return Labels{};
    Labels given = as_labels(*names);
    if (given.of_face.size() == mesh.face_count()) return given;
    throw InputError(kind + " must have one name for each face");
  };
  mesh.objects = labels(objects, "objects");
  mesh.groups = labels(groups, "groups");
  mesh.materials = labels(materials, "materials");
  mesh.material_library = std::move(library);
  return mesh;
}

/// From what rayface/_meshio.py returns.
Elements as_elements(nb::handle parts) {
  const auto numbers = [](nb::handle values) {
    const auto array = nb::cast<IndexArray>(values);
    return std::vector<std::uint32_t>(array.data(), array.data() + array.size());
  };
  const auto labels = [&](nb::handle pair) {
    return Labels{nb::cast<std::vector<std::string>>(pair[0]), numbers(pair[1])};
  };
  return {numbers(parts[0]), numbers(parts[1]), labels(parts[2]), labels(parts[3])};
}

std::vector<std::uint32_t> faces_of(const Mesh& mesh, const std::string& name, GroupBy by) {
  const Text surfaces = surface_of_face(mesh, by);
  const auto names = surfaces.names.view();
  const auto named = std::ranges::find(names, name);
  if (named == names.end()) {
    throw InputError(nb::str("the mesh has no {} named {!r}").format(by, name).c_str());
  }
  std::vector<std::uint32_t> faces;
  for (std::uint32_t face = 0; face < surfaces.size(); ++face) {
    if (surfaces.of_row[face] == named - names.begin()) faces.push_back(face);
  }
  return faces;
}

std::vector<std::uint32_t> vertices_of(const Mesh& mesh, const std::string& name, GroupBy by) {
  std::vector<std::uint32_t> vertices;
  for (const std::uint32_t face : faces_of(mesh, name, by)) {
    vertices.insert(vertices.end(), mesh.face(face).begin(), mesh.face(face).end());
  }
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  return vertices;
}

void bind_mesh_records(nb::module_& module) {
  def_record<Labels>(module, "Labels", "A name for each face: its object, group or material.",
                     Member{"names", &Labels::names, "The distinct names, in order of first use."},
                     Member{"of_face", &Labels::of_face,
                            "An index into `names` for each face. Empty if no face has a name."});

  def_record<Material>(module, "Material", "What a material library says of one material.",
                       Member{"name", &Material::name},
                       Member{"reflectance", &Material::reflectance, "`Kd`, as RGB."},
                       Member{"emission", &Material::emission, "`Ke`, as RGB."})
      .def(nb::init<std::string, std::optional<Rgb>, Rgb>(), "name"_a, "reflectance"_a = nb::none(),
           "emission"_a = Rgb{});

  def_record<Mesh>(
      module, "Mesh", "Polygons, from `read_mesh` or `make_mesh`. Fronts run anticlockwise.",
      Member{"vertices", &Mesh::vertices, "The points, of shape (n, 3)."},
      Member{"corners", &Mesh::corners, "The vertex indices of all faces, one after another."},
      Member{"face_starts", &Mesh::face_starts,
             "Where each face starts in `corners`, and the end."},
      Member{"blocker_count", &Mesh::blocker_count, "So many of the last faces only block rays."},
      Member{"objects", &Mesh::objects}, Member{"groups", &Mesh::groups},
      Member{"materials", &Mesh::materials}, Member{"material_library", &Mesh::material_library},
      Member{"missing_libraries", &Mesh::missing_libraries, "The MTL files that were not found."},
      Member{"parents", &Mesh::parents, "For patches, the face that each was cut from."},
      Member{"rounding", &Mesh::rounding,
             "How far the file may have rounded each coordinate, or None."})
      .def_prop_ro("face_count", &Mesh::face_count)
      .def("faces_of", &faces_of, "name"_a, "by"_a = GroupBy::object,
           "The numbers of the faces of an object, a group or a material.")
      .def("vertices_of", &vertices_of, "name"_a, "by"_a = GroupBy::object,
           "The numbers of their vertices, each once. Other faces may share some.");
}

}  // namespace

Mesh mesh_from_meshio(const MeshioMesh& mesh) {
  const nb::object parts = nb::module_::import_("rayface._meshio").attr("parts")(mesh);
  const auto array = nb::cast<VectorArray>(parts[0]);
  const Vectors points = as_vectors(array);
  const Elements surfaces = as_elements(parts[1]);
  const Elements volumes = as_elements(parts[2]);
  return without_gil([&] {
    std::vector<Point> nodes(points.count);
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = points[i];
    return make_mesh_from_elements(std::move(nodes), surfaces, volumes);
  });
}

void bind_mesh(nb::module_& module) {
  bind_mesh_records(module);

  def_with_options(
      module, "read_mesh",
      +[](const ReadOptions& options, const Path& path) {
        return read_abandonable(read_mesh, path, options);
      },
      "Reads an OBJ, STL, PLY, glTF, Gmsh or View3D file, which may be gzip.", std::tuple("path"_a),
      Member{"threads", &ReadOptions::threads});

  module.def("make_mesh", &mesh_from, "vertices"_a, "faces"_a, "face_starts"_a = nb::none(),
             nb::kw_only(), "objects"_a = nb::none(), "groups"_a = nb::none(),
             "materials"_a = nb::none(), "material_library"_a = nb::tuple(), R"(
Makes a mesh from (n, 3) vertices and from faces that number them from 0.

`faces` is an (m, k) array, a list of polygons of any size, or PyVista's flat array in which each
face follows its number of corners. With `face_starts` it is the corners alone, as in `Mesh`.
`objects`, `groups` and `materials` have a name for each face.)");
  module.def("make_mesh", &mesh_from_meshio, "mesh"_a,
             "Makes a mesh from a `meshio.Mesh`, as `read_mesh` does from a Gmsh file.");

  module.def("guess_up", releasing(&guess_up), "mesh"_a,
             "The axis that points to the zenith, or None if the shape does not tell.");
}

}  // namespace rayface::python
