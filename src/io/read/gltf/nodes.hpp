// The tree of nodes, and where each of them stands.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/read/gltf/asset.hpp"
#include "kernels/math/vec3.hpp"

namespace rayface::read::gltf {

/// An affine map: where it takes the three axes, and the origin.
struct Transform {
  Vec3d x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin{};

  /// From 16 numbers, column by column.
  [[nodiscard]] static Transform of_matrix(const std::array<double, 16>& m);
  /// Scales, then turns by the quaternion (x, y, z, w), then moves.
  [[nodiscard]] static Transform of_parts(const std::array<double, 3>& translation,
                                          const std::array<double, 4>& rotation,
                                          const std::array<double, 3>& scale);

  [[nodiscard]] Vec3d vector(const Vec3d& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Vec3d point(const Vec3d& p) const { return vector(p) + origin; }
  [[nodiscard]] bool mirrors() const { return dot(cross(x, y), z) < 0; }
  [[nodiscard]] Transform operator*(const Transform& inner) const {
    return {vector(inner.x), vector(inner.y), vector(inner.z), point(inner.origin)};
  }
};

/// A node that shows a mesh.
struct MeshNode {
  Json source;
  std::string name;
  Transform world;
};

class NodeTree {
 public:
  explicit NodeTree(const Asset& asset);

  /// The visible ones of the default scene, depth first.
  [[nodiscard]] std::vector<MeshNode> mesh_nodes() const;
  /// For each joint of a skin at rest, what takes a vertex that it holds into the scene.
  [[nodiscard]] std::vector<Transform> joint_transforms(Asset& asset, const Json& skin);

 private:
  [[nodiscard]] std::vector<std::size_t> roots() const;
  [[nodiscard]] std::vector<std::size_t> indices_in(const Json& list) const;
  [[nodiscard]] Transform world_of(std::size_t node);

  const Asset& asset_;
  Json nodes_;
  std::vector<std::optional<std::size_t>> parents_;
  std::vector<std::optional<Transform>> worlds_;
};

}  // namespace rayface::read::gltf
