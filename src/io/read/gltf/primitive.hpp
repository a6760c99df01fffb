#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/read/gltf/asset.hpp"

namespace rayface::read::gltf {

/// Four joints of each vertex, and their weights.
struct Influences {
  Accessor joints, weights;
};

/// The triangles of a primitive, and the attributes that place their vertices.
struct Primitive {
  Accessor positions;
  std::vector<Influences> influences;
  /// The elements of the attributes that its vertices stand for. If empty, all of them.
  std::vector<std::uint32_t> used;
  /// Three vertices for each triangle. Points and lines have none.
  std::vector<std::uint32_t> corners;

  [[nodiscard]] std::size_t vertex_count() const {
    return used.empty() ? positions.count : used.size();
  }
  [[nodiscard]] std::size_t element_of(std::size_t vertex) const {
    return used.empty() ? vertex : used[vertex];
  }
};

/// Reads a primitive, plain or compressed by Draco. Its influences are read only if `is_skinned`.
[[nodiscard]] Primitive read_primitive(Asset& asset, const Json& source, bool is_skinned);

}  // namespace rayface::read::gltf
