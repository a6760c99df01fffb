// A scene made ready for rays, in one executor's memory.
#pragma once

#include <span>
#include <vector>

#include "backend/transfer.hpp"
#include "kernels/geometry/frame.hpp"
#include "kernels/trace/search.hpp"
#include "scene/bvh/tree_buffers.hpp"

namespace rayface {

/// A valid mesh with its triangles and its frame, on the host.
struct TriangulatedMesh {
  const Mesh& mesh;
  /// As `triangulate` returns them.
  std::span<const std::uint32_t> corners;
  Frame frame;
  bool flip;
};

struct FaceBuffers {
  Buffer<std::uint32_t> first_triangle;
  Buffer<float> area;
  /// Empty unless the faces are patches.
  Buffer<float> whole_area;
  Buffer<std::uint32_t> slot;
  Buffer<std::uint32_t> area_before;
  Buffer<TrianglePair> pairs;
  Buffer<Vec3f> normal;
  /// Empty unless the scene has piles.
  Buffer<Pile> piles;
  Buffer<std::uint32_t> layers;
  /// So many of the last pairs are left out of every search.
  std::uint32_t buried_pairs = 0;

  [[nodiscard]] Faces view() const {
    return {static_cast<std::uint32_t>(area.size()),
            static_cast<std::uint32_t>(pairs.size()) - buried_pairs,
            first_triangle.data(),
            area.data(),
            whole_area.size() > 0 ? whole_area.data() : area.data(),
            slot.data(),
            area_before.data(),
            pairs.data(),
            normal.data(),
            piles.data(),
            layers.data()};
  }

  [[nodiscard]] std::size_t bytes() const {
    return first_triangle.bytes() + area.bytes() + whole_area.bytes() + slot.bytes() +
           area_before.bytes() + pairs.bytes() + normal.bytes() + piles.bytes() + layers.bytes();
  }
};

struct PreparedScene {
  Frame frame{};
  FaceBuffers faces;
  TreeBuffers tree;
  /// The faces by position. Tracing them in this order keeps the nodes in use in the cache.
  Buffer<std::uint32_t> order;
  /// On the host, in the mesh's own unit.
  std::vector<double> areas;
  Method method = Method::bvh;

  [[nodiscard]] SceneView view() const { return {faces.view(), tree.view()}; }

  [[nodiscard]] std::size_t bytes() const {
    return faces.bytes() + tree.nodes.bytes() + order.bytes();
  }
};

}  // namespace rayface
