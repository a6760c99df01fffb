// From a triangulated mesh to a prepared scene, on either executor.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "backend/spatial_order.hpp"
#include "scene/bvh/build.hpp"
#include "scene/coincident.hpp"
#include "scene/contact/overlaps.hpp"
#include "scene/contact/regions.hpp"
#include "scene/face_buffers.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// The sweeps of reinsertion that the expected rays repay.
inline int sweeps_for(std::uint64_t faces, std::uint64_t rays_per_face, bool on_host) {
  constexpr std::array<std::uint64_t, 4> kRaysForSweep{64, 192, 256, 512};
  // However few the nodes, a sweep takes a card as long as millions of rays.
  constexpr std::uint64_t kLeastRaysOnCard = 1U << 24;
  if (!on_host && rays_per_face < kLeastRaysOnCard / faces) return 0;
  return static_cast<int>(std::ranges::upper_bound(kRaysForSweep, rays_per_face) -
                          kRaysForSweep.begin());
}

/// Throws unless `bytes` are left for preparing a scene of so many faces.
template <Executor E>
void require_memory_to_prepare(const E& executor, std::uint64_t faces, std::uint64_t bytes) {
  executor.require_memory(bytes, scene_of(faces), E::kOnHost ? kTooLargeForHost : kTooLargeForCard);
}

/// What preparing and then counting take at least: if all triangles pair up and none is split.
inline std::uint64_t least_bytes_needed(const TriangulatedMesh& input, bool on_host) {
  constexpr std::uint64_t kPerTriangle =
      8 +
      (sizeof(TrianglePair) + 2 * sizeof(Plane) + sizeof(PairResiduals) + kBuilderBytesPerLeaf) / 2;
  return input.corners.size() / 3 * kPerTriangle + input.mesh.face_count() * (on_host ? 64 : 32);
}

/// As many as keep a scene on a card to 200 bytes a triangle, or its builder on the host to 400,
/// and as fit. Throws if one for each pair does not.
template <Executor E>
std::uint32_t affordable_leaves(const E& executor, const PreparedScene& scene) {
  const Faces faces = scene.faces.view();
  require_memory_to_prepare(executor, faces.count, faces.pair_count * kBuilderBytesPerLeaf);
  const std::uint64_t triangles = scene.emitters.triangle.size();
  std::uint64_t leaves =
      E::kOnHost ? triangles
                 : (std::max(200 * triangles, scene.bytes()) - scene.bytes()) / sizeof(Node);
  if (leaves * kBuilderBytesPerLeaf >= kSmallNeed) {
    leaves = std::min(leaves, executor.memory_left() / 2 / kBuilderBytesPerLeaf);
  }
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(leaves, kMaxLeaves));
}

/// For each patch, the area of its parent.
inline std::vector<double> parent_areas(const std::vector<std::uint32_t>& parents,
                                        const std::vector<double>& areas) {
  std::vector<double> whole(parents.size());
  for (std::ptrdiff_t first = 0, end = 0; first < std::ssize(parents); first = end) {
    while (end < std::ssize(parents) && parents[end] == parents[first]) ++end;
    std::fill(whole.begin() + first, whole.begin() + end,
              std::accumulate(areas.begin() + first, areas.begin() + end, 0.0));
  }
  return whole;
}

/// Ranks each face by its own area, sorts the faces by place, and hides coincident triangles.
template <Executor E>
void arrange_faces(E& executor, const double* whole_area, PreparedScene& scene) {
  const std::size_t count = scene.areas.size();
  scene.faces.layer = executor.template allocate<Layer>(count);
  Layer* const layer = scene.faces.layer.data();
  executor.for_each("rank faces", count, [=] RF_SHARED(std::uint32_t face) {
    layer[face] = Layer::make(whole_area[face], 0, whole_area[face]);
  });
  const Emitters whole = scene.emitters.view();
  const Faces faces = scene.faces.view();
  SpatialOrder order = spatial_order(
      executor, count, [=] RF_SHARED(std::uint32_t face) { return spot_of(faces, whole, face); });
  if (has_crowded_spot(executor, faces, whole, order)) {
    hide_coincident(executor, scene.faces, scene.emitters);
  }
  scene.order = std::move(order.numbers);
}

template <Executor E>
PreparedScene prepare(E& executor, const TriangulatedMesh& input, const SceneOptions& options) {
  const std::size_t faces = input.mesh.face_count();
  require_memory_to_prepare(executor, faces, least_bytes_needed(input, E::kOnHost));
  PreparedScene scene;
  scene.frame = input.frame;
  scene.method = options.method;
  const auto areas = executor.template allocate<double>(faces);
  make_face_buffers(executor, input, scene, areas.data());
  scene.areas = download(executor, areas);
  Buffer<double> parents;
  if (!input.mesh.parents.empty())
    parents = upload(executor, parent_areas(input.mesh.parents, scene.areas));
  const double* const whole_area = parents.size() > 0 ? parents.data() : areas.data();
  arrange_faces(executor, whole_area, scene);
  if (options.method == Method::bvh) {
    scene.tree = build_tree(
        executor, scene.faces.view(),
        {affordable_leaves(executor, scene), sweeps_for(faces, options.expected_rays, E::kOnHost)});
  }
  if (mark_overlaps(executor, scene.view(), scene.faces.layer.data())) {
    find_regions(executor, input.mesh, areas.data(), whole_area, scene);
  }
  return scene;
}

}  // namespace rayface
