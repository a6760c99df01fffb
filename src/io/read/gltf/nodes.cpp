#include "io/read/gltf/nodes.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/read/text.hpp"

namespace rayface::read::gltf {
namespace {

constexpr const char* kCycle = "is its own ancestor";

Transform local_transform(const Json& node) {
  if (const Json matrix = node["matrix"]) return Transform::of_matrix(matrix.numbers_or<16>({}));
  return Transform::of_parts(node["translation"].numbers_or<3>({}),
                             node["rotation"].numbers_or<4>({0, 0, 0, 1}),
                             node["scale"].numbers_or<3>({1, 1, 1}));
}

}  // namespace

Transform Transform::of_matrix(const std::array<double, 16>& m) {
  return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

Transform Transform::of_parts(const std::array<double, 3>& translation,
                              const std::array<double, 4>& rotation,
                              const std::array<double, 3>& scale) {
  const Vec3d axis{rotation[0], rotation[1], rotation[2]};
  const double w = rotation[3];
  // A quaternion of few digits is not quite of length 1, and would stretch what it turns.
  const double norm = dot(axis, axis) + w * w;
  const auto turned = [&](const Vec3d& v) {
    return v + cross(axis, cross(axis, v) + v * w) * (norm > 0 ? 2 / norm : 0);
  };
  return {turned({scale[0], 0, 0}), turned({0, scale[1], 0}), turned({0, 0, scale[2]}),
          bit_cast<Vec3d>(translation)};
}

NodeTree::NodeTree(const Asset& asset)
    : asset_(asset), nodes_(asset.root()["nodes"]), parents_(nodes_.size()) {
  for (std::size_t node = 0; node < parents_.size(); ++node) {
    for (const std::size_t child : indices_in(nodes_.at(node)["children"])) parents_[child] = node;
  }
}

std::vector<std::size_t> NodeTree::indices_in(const Json& list) const {
  std::vector<std::size_t> indices;
  for (const Json& index : list.items()) {
    if (index.integer() >= parents_.size()) index.fail("refers to a node that is missing");
    indices.push_back(index.integer());
  }
  return indices;
}

std::vector<std::size_t> NodeTree::roots() const {
  const Json& root = asset_.root();
  if (root["scenes"].size() > 0) {
    if (root["scene"]) return indices_in(asset_.find("scenes", root["scene"])["nodes"]);
    if (root["scenes"].size() > 1)
      warn(asset_.name(), "it has no default scene, so the first is read");
    return indices_in(root["scenes"].at(0)["nodes"]);
  }
  std::vector<std::size_t> orphans;
  for (std::size_t node = 0; node < parents_.size(); ++node) {
    if (!parents_[node]) orphans.push_back(node);
  }
  return orphans;
}

std::vector<MeshNode> NodeTree::mesh_nodes() const {
  // Some exporters give a node several parents, so the visits may outnumber the nodes.
  constexpr std::size_t kMaxRepeats = 1'000'000;
  struct Visit {
    std::size_t node, depth;
    Transform parent;
  };
  std::vector<Visit> stack;
  std::size_t visits = 0;
  const auto push = [&](const std::vector<std::size_t>& nodes, std::size_t depth,
                        const Transform& parent) {
    visits += nodes.size();
    if (visits > parents_.size() + kMaxRepeats) {
      nodes_.fail(fmt::format("are repeated more often than the limit of {}", kMaxRepeats));
    }
    for (std::size_t i = nodes.size(); i-- > 0;) stack.push_back({nodes[i], depth, parent});
  };

  // Quantisers move a mesh to a new child without a name, whose transform restores its scale.
  // gltfpack does so even if it does not quantise.
  const bool inherits_names = asset_.uses("KHR_mesh_quantization") ||
                              asset_.root()["asset"]["generator"].text().starts_with("gltfpack");
  std::vector<MeshNode> found;
  for (push(roots(), 0, {}); !stack.empty();) {
    const auto [index, depth, parent] = stack.back();
    stack.pop_back();
    const Json node = nodes_.at(index);
    if (depth >= parents_.size()) node.fail(kCycle);
    if (!node["extensions"]["KHR_node_visibility"]["visible"].flag_or(true)) continue;
    const Transform world = parent * local_transform(node);
    push(indices_in(node["children"]), depth + 1, world);
    if (!node["mesh"]) continue;
    std::string name = node["name"].text();
    if (name.empty() && inherits_names && parents_[index])
      name = nodes_.at(*parents_[index])["name"].text();
    found.push_back({node, name.empty() ? fmt::format("nodes[{}]", index) : name, world});
  }
  return found;
}

/// A joint need not be in the scene, so this climbs from it.
Transform NodeTree::world_of(std::size_t node) {
  worlds_.resize(parents_.size());
  std::vector<std::size_t> path;
  std::optional<std::size_t> next = node;
  for (; next && !worlds_[*next]; next = parents_[*next]) {
    if (path.size() == parents_.size()) nodes_.at(*next).fail(kCycle);
    path.push_back(*next);
  }
  Transform world = next ? *worlds_[*next] : Transform{};
  for (; !path.empty(); path.pop_back()) {
    world = world * local_transform(nodes_.at(path.back()));
    worlds_[path.back()] = world;
  }
  return world;
}

std::vector<Transform> NodeTree::joint_transforms(Asset& asset, const Json& skin) {
  std::vector<Transform> joints;
  for (const std::size_t joint : indices_in(skin["joints"])) joints.push_back(world_of(joint));
  if (const Json index = skin["inverseBindMatrices"]) {
    const Accessor matrices = asset.accessor(index, 16);
    if (matrices.count < joints.size()) index.fail("are fewer than the joints");
    for (std::size_t i = 0; i < joints.size(); ++i) {
      joints[i] = joints[i] * Transform::of_matrix(matrices.element<16>(i));
    }
  }
  return joints;
}

}  // namespace rayface::read::gltf
