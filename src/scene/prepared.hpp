// A scene made ready for rays, in one executor's memory.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <numeric>
#include <vector>

#include "exec/transfer.hpp"
#include "kernels/trace/search.hpp"
#include "scene/face_buffers.hpp"
#include "tree/build.hpp"

namespace rayface {

struct WideNode;

/// The tree with more children to a node, which the CPU makes when it first traces single rays.
struct WideTree {
  std::once_flag made;
  Buffer<WideNode> nodes;
};

struct PreparedScene {
  Frame frame{};
  FaceBuffers faces;
  TreeBuffers tree;
  std::unique_ptr<WideTree> wide_tree = std::make_unique<WideTree>();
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

/// For each patch, the area of its parent in the frame.
inline std::vector<float> parent_areas(const std::vector<std::uint32_t>& parents,
                                       const std::vector<double>& areas, const Frame& frame) {
  std::vector<float> whole(parents.size());
  for (std::ptrdiff_t first = 0, end = 0; first < std::ssize(parents); first = end) {
    while (end < std::ssize(parents) && parents[end] == parents[first]) ++end;
    const double area = std::accumulate(areas.begin() + first, areas.begin() + end, 0.0);
    std::fill(whole.begin() + first, whole.begin() + end, area / (frame.unit * frame.unit));
  }
  return whole;
}

template <class Executor>
PreparedScene prepare(Executor& executor, const TriangulatedMesh& input,
                      const SceneOptions& options) {
  const std::size_t count = input.mesh.face_count();
  const auto areas = executor.template allocate<double>(count);
  PreparedScene scene;
  scene.frame = input.frame;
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
  if (!input.mesh.parents.empty()) {
    scene.faces.whole_area =
        upload(executor, parent_areas(input.mesh.parents, scene.areas, input.frame));
  }
  return scene;
}

}  // namespace rayface
