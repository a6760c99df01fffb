// A scene made ready for rays, in one executor's memory.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/trace/search.hpp"
#include "scene/face_buffers.hpp"
#include "tree/build.hpp"

namespace rayface {

struct PreparedScene {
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

/// A round costs about as much as four rays from each face, and each gains less than the last.
inline int reinsertion_rounds(std::uint64_t rays_per_face) {
  return static_cast<int>((std::clamp<std::uint64_t>(rays_per_face, 64, 448) - 64) / 24);
}

/// As many as keep a scene on a card to 200 bytes a triangle, or its builder on the host to 400.
inline std::uint32_t affordable_leaves(const PreparedScene& scene, bool on_host) {
  const std::size_t triangles = scene.faces.slot.size();
  const std::size_t leaves = on_host ? triangles : (200 * triangles - scene.bytes()) / sizeof(Node);
  return static_cast<std::uint32_t>(std::min<std::size_t>(leaves, kMaxLeaves));
}

template <class Executor>
PreparedScene prepare(Executor& executor, const TriangulatedMesh& input,
                      const SceneOptions& options) {
  const std::size_t count = input.mesh.face_count();
  const auto areas = executor.template allocate<double>(count);
  PreparedScene scene;
  scene.method = options.method;
  scene.faces = make_face_buffers(executor, input, areas.data());
  const Faces faces = scene.faces.view();
  scene.order = spatial_order(executor, count, [=] RF_SHARED(std::uint32_t face) {
    const std::uint32_t slot = faces.slot[faces.first_triangle[face]];
    return slot == kNoSlot ? Vec3f{} : bounds(faces.triangle(slot)).centre();
  });
  if (options.method == Method::bvh) {
    scene.tree = build_tree(
        executor, faces,
        {affordable_leaves(scene, Executor::kOnHost), reinsertion_rounds(options.expected_rays)});
  }
  scene.areas.resize(count);
  executor.copy(areas.data(), count, scene.areas.data());
  return scene;
}

}  // namespace rayface
