#include "io/read/assimp_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "backend/logger.hpp"
#include "backend/reserve.hpp"
#include "io/read/assimp_library.hpp"
#include "io/read/extent.hpp"
#include "io/read/format.hpp"
#include "io/read/labeller.hpp"
#include "io/read/limits.hpp"
#include "io/read/numbers.hpp"
#include "io/read/ply_screen.hpp"
#include "io/read/source.hpp"
#include "io/read/stl_screen.hpp"
#include "io/read/text.hpp"
#include "rayface/error.hpp"

namespace rayface::read {
namespace {

using Transform = aiMatrix4x4t<double>;

/// Assimp makes up names such as `<STL_BINARY>` where the file has none.
std::string own_name(const aiString& name) {
  const std::string_view text = name.C_Str();
  return text.starts_with("<STL_") ? "" : valid_utf8(text);
}

Material to_material(const aiMaterial& material) {
  const auto colour = [&](const char* key, unsigned type, unsigned index) -> std::optional<Rgb> {
    aiColor4D value;
    if (assimp().material_colour(&material, key, type, index, &value) != AI_SUCCESS) return {};
    return Rgb{value.r, value.g, value.b};
  };
  aiString name;
  assimp().material_string(&material, AI_MATKEY_NAME, &name);
  return {.name = own_name(name),
          .reflectance = colour(AI_MATKEY_COLOR_DIFFUSE),
          .emission = colour(AI_MATKEY_COLOR_EMISSIVE).value_or(Rgb{})};
}

/// Flattens an imported scene into one mesh.
class SceneFlattener {
 public:
  SceneFlattener(const aiScene& scene, const std::filesystem::path& path)
      : scene_(scene), name_(path.string()), is_gltf_(format_of(path) == Format::gltf) {}

  Mesh flatten() && {
    reserve();
    if (scene_.mRootNode != nullptr) add_node(*scene_.mRootNode, Transform());
    check_extent(name_, extent());
    mesh_.objects = std::move(objects_).finish(mesh_.face_count());
    mesh_.materials = std::move(materials_).finish(mesh_.face_count());
    mesh_.groups = Labeller().finish(mesh_.face_count());
    return std::move(mesh_);
  }

 private:
  /// Makes room for each part once, and as triangles.
  void reserve() {
    Extent sum;
    for (const aiMesh* part : std::span(scene_.mMeshes, scene_.mNumMeshes)) {
      sum.vertices += part->mNumVertices;
      sum.faces += part->mNumFaces;
    }
    reserve_paged_in(mesh_.vertices, sum.vertices);
    reserve_paged_in(mesh_.corners, 3 * sum.faces);
    mesh_.face_starts.reserve(sum.faces + 1);
  }

  /// Adds a material to the library on its first use. glTF binds materials by number, so their
  /// names may be missing or repeated. Assimp's last material is its stand-in for none.
  std::string use_material(unsigned index) {
    if (!is_gltf_ || index + 1 >= scene_.mNumMaterials) return "";
    const auto [entry, is_new] =
        place_in_library_.try_emplace(index, mesh_.material_library.size());
    if (is_new) {
      Material& added = mesh_.material_library.emplace_back(to_material(*scene_.mMaterials[index]));
      while (!taken_names_.insert(added.name).second)
        added.name += fmt::format("#{}", entry->second);
    }
    return mesh_.material_library[entry->second].name;
  }

  void add_node(const aiNode& node, const Transform& parent) {
    const Transform transform = parent * static_cast<Transform>(node.mTransformation);
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh& part = *scene_.mMeshes[index];
      objects_.start(mesh_.face_count(), own_name(node.mName));
      materials_.start(mesh_.face_count(), use_material(part.mMaterialIndex));
      add_part(part, transform);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      add_node(*child, transform);
    }
  }

  void add_part(const aiMesh& part, const Transform& transform) {
    const bool is_mirrored = transform.Determinant() < 0;
    for (const aiFace& face : std::span(part.mFaces, part.mFaces ? part.mNumFaces : 0)) {
      if (is_gltf_ && face.mNumIndices < 3) continue;  // Points and lines.
      add_face({face.mIndices, face.mNumIndices}, part.mNumVertices, is_mirrored);
    }
    for (const aiVector3D& vertex : std::span(part.mVertices, part.mNumVertices)) {
      const aiVector3t<double> placed =
          transform * aiVector3t<double>(vertex.x, vertex.y, vertex.z);
      if (!is_finite(mesh_.vertices.emplace_back(Point{placed.x, placed.y, placed.z}))) {
        fail("vertex", mesh_.vertices.size() - 1, "is not finite");
      }
    }
    if (mesh_.face_count() > 0) check_extent(name_, extent());
  }

  /// Adds a face of the part whose vertices will be added next.
  void add_face(std::span<const unsigned> indices, unsigned part_vertices, bool is_mirrored) {
    if (indices.empty()) fail("face", mesh_.face_count(), "has no vertices");
    if (indices.size() > kMaxFaceVertices) {
      fail("face", mesh_.face_count(),
           fmt::format("is past the limit of {} vertices", kMaxFaceVertices));
    }
    for (std::size_t i = 0; i < stored_corners(indices.size()); ++i) {
      const unsigned index = indices[std::min(i, indices.size() - 1)];
      if (index >= part_vertices)
        fail("face", mesh_.face_count(), "has a vertex index out of range");
      mesh_.corners.push_back(mesh_.vertices.size() + index);
    }
    if (is_mirrored)
      std::reverse(mesh_.corners.begin() + mesh_.face_starts.back(), mesh_.corners.end());
    mesh_.face_starts.push_back(mesh_.corners.size());
  }

  [[nodiscard]] Extent extent() const {
    return {mesh_.vertices.size(), mesh_.face_count(), mesh_.corners.size()};
  }

  [[noreturn]] void fail(std::string_view thing, std::size_t number, std::string_view cause) const {
    throw InputError(fmt::format("{}: {} {} {}", name_, thing, number, cause));
  }

  const aiScene& scene_;
  std::string name_;
  bool is_gltf_;
  std::map<unsigned, std::size_t> place_in_library_;
  std::set<std::string> taken_names_ = {""};
  Labeller objects_, materials_;
  Mesh mesh_;
};

/// Binary files mostly hold coordinates in single precision, which snaps map coordinates to half a
/// metre.
void warn_if_coarse(const Mesh& mesh, const std::filesystem::path& path) {
  constexpr double kTolerableShare = 1e-4;
  double size = 0;
  double reach = 0;
  for (const Point& vertex : mesh.vertices) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      size = std::max(size, std::abs(vertex[axis] - mesh.vertices.front()[axis]));
      reach = std::max(reach, std::abs(vertex[axis]));
    }
  }
  const double step = reach * std::numeric_limits<ai_real>::epsilon();
  if (step <= kTolerableShare * size) return;
  logger()->warn(
      "{}: so far from the origin, coordinates are rounded to steps of up to {:.2g}; "
      "move the model to the origin, or export it as OBJ",
      path.string(), step);
}

/// An imported scene, and its vertices with the digits that Assimp has dropped, if there are any.
struct Import {
  AssimpScene scene;
  std::vector<Point> vertices{};
};

Import import_stl(const std::filesystem::path& path, const Source& source) {
  StlDetail detail = screen_stl(source);
  AssimpScene scene = import_scene(path);
  const aiNode& root = *scene->mRootNode;
  if (detail.solids.size() == root.mNumChildren) {
    for (unsigned i = 0; i < root.mNumChildren; ++i)
      root.mChildren[i]->mName = aiString(detail.solids[i]);
  }
  return {std::move(scene), std::move(detail.vertices)};
}

Import import_ply(const std::filesystem::path& path, const Source& source) {
  ScreenedPly ply = screen_ply({source.name(), source.bytes()});
  return {import_scene(path, ply.copy), std::move(ply.vertices)};
}

Import import_with_care(const std::filesystem::path& path) {
  const Source source(path);
  if (source.bytes().size() > kMaxAssimpBytes) {
    throw InputError(
        fmt::format("{}: larger than the limit of {} GiB for this format; export it as OBJ",
                    source.name(), kMaxAssimpBytes >> 30));
  }
  const Format format = format_of(path);
  if (format == Format::gltf) return {import_scene(path)};
  return format == Format::stl ? import_stl(path, source) : import_ply(path, source);
}

}  // namespace

Mesh read_assimp_mesh(const std::filesystem::path& path) {
  Import imported = import_with_care(path);
  Mesh mesh = SceneFlattener(*imported.scene, path).flatten();
  if (imported.vertices.size() == mesh.vertices.size()) {
    mesh.vertices = std::move(imported.vertices);
  } else {
    warn_if_coarse(mesh, path);
  }
  return mesh;
}

}  // namespace rayface::read
