// Flattens a glTF scene. It lists what each node shows first, so that the mesh's size is checked
// before any of it is made.
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "io/read/formats.hpp"
#include "io/read/gltf/nodes.hpp"
#include "io/read/gltf/primitive.hpp"
#include "io/read/mesh_builder.hpp"

namespace rayface::read {
namespace {

using gltf::Accessor;
using gltf::Asset;
using gltf::Json;
using gltf::Primitive;
using gltf::Transform;

Material read_material(const Json& source) {
  const Json extensions = source["extensions"];
  const Json glossy = extensions["KHR_materials_pbrSpecularGlossiness"];
  const Json colour =
      glossy ? glossy["diffuseFactor"] : source["pbrMetallicRoughness"]["baseColorFactor"];
  Material material{source["name"].text(), colour.numbers_or<3>({1, 1, 1}),
                    source["emissiveFactor"].numbers_or<3>({})};
  if (const Json strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"]) {
    for (double& channel : material.emission) channel *= strength.number();
  }
  return material;
}

/// The materials in order of first use. glTF binds them by number, so their names may be missing or
/// repeated.
class MaterialLibrary {
 public:
  /// Returns the name of the material that `index` refers to, or none if it is absent.
  std::string use(const Asset& asset, const Json& index) {
    if (!index) return "";
    const auto [entry, is_new] = places_.try_emplace(index.integer(), materials_.size());
    if (is_new) {
      Material& added = materials_.emplace_back(read_material(asset.find("materials", index)));
      while (!names_.insert(added.name).second) added.name += fmt::format("#{}", entry->second);
    }
    return materials_[entry->second].name;
  }

  std::vector<Material> finish() && { return std::move(materials_); }

 private:
  std::vector<Material> materials_;
  std::map<std::size_t, std::size_t> places_;
  std::set<std::string> names_ = {""};
};

/// The copies of a mesh that EXT_mesh_gpu_instancing asks for, or else one.
class Instances {
 public:
  Instances(Asset& asset, const Json& node) {
    const Json attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    std::optional<std::size_t> count;
    const auto read = [&](const char* name, std::size_t width) {
      if (!attributes[name]) return Accessor{};
      const Accessor accessor = asset.accessor(attributes[name], width);
      if (count && count != accessor.count) attributes.fail("differ in their counts");
      count = accessor.count;
      return accessor;
    };
    translations_ = read("TRANSLATION", 3);
    rotations_ = read("ROTATION", 4);
    scales_ = read("SCALE", 3);
    count_ = count.value_or(1);
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Transform operator[](std::size_t i) const {
    return Transform::of_parts(
        translations_.count > 0 ? translations_.element<3>(i) : Point{},
        rotations_.count > 0 ? rotations_.element<4>(i) : std::array<double, 4>{},
        scales_.count > 0 ? scales_.element<3>(i) : Point{1, 1, 1});
  }

 private:
  Accessor translations_, rotations_, scales_;
  std::size_t count_;
};

struct MorphTarget {
  Accessor displacements;
  double weight;
};

/// A primitive as one node shows it.
struct Posed {
  const Primitive* primitive;
  std::string material;
  std::vector<MorphTarget> targets;
};

/// All that one node shows.
struct Placement {
  gltf::MeshNode node;
  Instances instances;
  std::vector<Posed> primitives{};
  /// Those of its skin, if it has one.
  const std::vector<Transform>* joints = nullptr;
};

/// The blend of the joints that hold a vertex, which takes the place of the node's own transform.
Transform skinning(const Placement& placement, const Primitive& primitive, std::size_t element) {
  Transform sum{{}, {}, {}, {}};
  double total = 0;
  for (const auto& [joints, weights] : primitive.influences) {
    for (std::size_t i = 0; i < joints.width; ++i) {
      const double weight = weights.at(element, i);
      const double index = joints.at(element, i);
      if (weight == 0) continue;
      if (!(index >= 0 && index < placement.joints->size())) {
        placement.node.source["skin"].fail("lacks a joint that its mesh uses");
      }
      const Transform& joint = (*placement.joints)[index];
      sum = {sum.x + joint.x * weight, sum.y + joint.y * weight, sum.z + joint.z * weight,
             sum.origin + joint.origin * weight};
      total += weight;
    }
  }
  if (total == 0) return placement.node.world;
  return Transform::of_parts({}, {}, {1 / total, 1 / total, 1 / total}) * sum;
}

class Flattener {
 public:
  explicit Flattener(Asset& asset) : asset_(asset), tree_(asset) {}

  Mesh flatten() && {
    std::vector<Placement> placements;
    for (gltf::MeshNode& node : tree_.mesh_nodes()) placements.push_back(place(std::move(node)));
    mesh_ = allocate_mesh(asset_.name(), size_);

    LabelBuilder objects(size_.faces);
    LabelBuilder materials(size_.faces);
    for (const Placement& placement : placements) {
      objects.start(next_.faces, placement.node.name);
      for (std::size_t i = 0; i < placement.instances.count() && !placement.primitives.empty();
           ++i) {
        for (const Posed& posed : placement.primitives) {
          materials.start(next_.faces, posed.material);
          add(placement, posed, placement.instances[i]);
        }
      }
    }
    mesh_.objects = std::move(objects).finish(size_.faces);
    mesh_.materials = std::move(materials).finish(size_.faces);
    mesh_.material_library = std::move(library_).finish();
    finite_reach(asset_.name(), mesh_, 0, size_.vertices);
    warn_if_rounded(asset_.name(), mesh_, float_reach_);
    // A node's transform hides that the coordinates were floats.
    if (float_reach_ > 0) mesh_.rounding.emplace().fill(0x1p-24 * float_reach_);
    return std::move(mesh_);
  }

 private:
  Placement place(gltf::MeshNode node) {
    const Json source = node.source;
    Placement placement{std::move(node), Instances(asset_, source)};
    if (const Json skin = source["skin"]) {
      const auto [entry, is_new] = skins_.try_emplace(skin.integer());
      if (is_new) entry->second = tree_.joint_transforms(asset_, asset_.find("skins", skin));
      placement.joints = &entry->second;
    }
    const Json mesh = asset_.find("meshes", source["mesh"]);
    const bool is_skinned = placement.joints != nullptr;
    const auto [entry, is_new] = meshes_.try_emplace({source["mesh"].integer(), is_skinned});
    const std::vector<Json> parts = mesh["primitives"].items();
    for (std::size_t i = 0; is_new && i < parts.size(); ++i) {
      entry->second.push_back(read_primitive(asset_, parts[i], is_skinned));
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Primitive& primitive = entry->second[i];
      std::string material = library_.use(asset_, parts[i]["material"]);
      if (primitive.corners.empty()) continue;
      placement.primitives.push_back(
          {&primitive, std::move(material),
           morph_targets(parts[i], source["weights"] ? source["weights"] : mesh["weights"],
                         primitive)});
      grow(primitive, placement.instances.count());
    }
    return placement;
  }

  /// Those whose default weight is not 0.
  std::vector<MorphTarget> morph_targets(const Json& source, const Json& weights,
                                         const Primitive& primitive) {
    std::vector<MorphTarget> targets;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const Json index = source["targets"].at(i)["POSITION"];
      if (!index || weights.at(i).number() == 0) continue;
      targets.push_back({asset_.accessor(index, 3), weights.at(i).number()});
      if (targets.back().displacements.count < primitive.positions.count)
        index.fail("has too few vertices");
    }
    return targets;
  }

  void grow(const Primitive& primitive, std::size_t copies) {
    if (copies == 0) return;
    check_size(asset_.name(), {0, copies, 3 * copies});  // So the products below cannot overflow.
    size_.vertices += copies * primitive.vertex_count();
    size_.corners += copies * primitive.corners.size();
    size_.faces = size_.corners / 3;
    check_size(asset_.name(), size_);
  }

  void add(const Placement& placement, const Posed& posed, const Transform& instance) {
    const Primitive& primitive = *posed.primitive;
    const bool is_skinned = !primitive.influences.empty();
    const auto transform_of = [&](std::size_t element) {
      return (is_skinned ? skinning(placement, primitive, element) : placement.node.world) *
             instance;
    };
    const Transform first = transform_of(primitive.element_of(primitive.corners.front()));

    Vec3d reach{};
    for (std::size_t vertex = 0; vertex < primitive.vertex_count(); ++vertex) {
      const std::size_t element = primitive.element_of(vertex);
      auto point = bit_cast<Vec3d>(primitive.positions.element<3>(element));
      reach = upper(reach, abs(point));
      for (const auto& [displacements, weight] : posed.targets) {
        point = point + bit_cast<Vec3d>(displacements.element<3>(element)) * weight;
      }
      mesh_.vertices[next_.vertices + vertex] =
          bit_cast<Point>(is_skinned ? transform_of(element).point(point) : first.point(point));
    }
    if (is_real(primitive.positions.type)) {
      float_reach_ = std::max({float_reach_, reach.x * length(first.x), reach.y * length(first.y),
                               reach.z * length(first.z)});
    }

    const std::size_t start = first.mirrors() ? 2 : 0;
    for (std::size_t i = 0; i < primitive.corners.size(); i += 3) {
      for (const std::size_t corner : {start, std::size_t{1}, 2 - start}) {
        mesh_.corners[next_.corners++] = next_.vertices + primitive.corners[i + corner];
      }
      mesh_.face_starts[++next_.faces] = next_.corners;
    }
    next_.vertices += primitive.vertex_count();
  }

  Asset& asset_;
  gltf::NodeTree tree_;
  MaterialLibrary library_;
  /// By the mesh's index, and whether it is skinned.
  std::map<std::pair<std::size_t, bool>, std::vector<Primitive>> meshes_;
  std::map<std::size_t, std::vector<Transform>> skins_;
  MeshSize size_, next_;
  /// The largest coordinate that the file holds as a float, in the scene's scale.
  double float_reach_ = 0;
  Mesh mesh_;
};

}  // namespace

Mesh read_gltf(const std::string& name, std::string_view bytes,
               const std::filesystem::path& folder) {
  Asset asset(name, bytes, folder);
  return Flattener(asset).flatten();
}

}  // namespace rayface::read
