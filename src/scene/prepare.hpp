// From a triangulated mesh to a prepared scene, on either executor.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "exec/spatial_order.hpp"
#include "scene/face_buffers.hpp"
#include "scene/piles.hpp"
#include "tree/build.hpp"

namespace rayface {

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

/// Fills all of the scene but its tree.
template <class Executor>
void prepare_faces(Executor& executor, const TriangulatedMesh& input, PreparedScene& scene) {
  const std::size_t count = input.mesh.face_count();
  const auto areas = executor.template allocate<double>(count);
  scene.faces = make_face_buffers(executor, input, areas.data());
  scene.areas = download(executor, areas);
  if (!input.mesh.parents.empty()) {
    scene.faces.whole_area =
        upload(executor, parent_areas(input.mesh.parents, scene.areas, input.frame));
  }
  const Faces faces = scene.faces.view();
  scene.order = spatial_order(executor, count,
                              [=] RF_SHARED(std::uint32_t face) { return spot_of(faces, face); });
  if (has_crowded_spot(executor, faces, scene.order.data())) bury_piles(executor, scene.faces);
}

template <class Executor>
PreparedScene prepare(Executor& executor, const TriangulatedMesh& input,
                      const SceneOptions& options) {
  PreparedScene scene;
  scene.frame = input.frame;
  scene.method = options.method;
  prepare_faces(executor, input, scene);
  if (options.method == Method::bvh) {
    scene.tree = build_tree(
        executor, scene.faces.view(),
        {affordable_leaves(scene, Executor::kOnHost), reinsertion_rounds(options.expected_rays)});
  }
  return scene;
}

}  // namespace rayface
