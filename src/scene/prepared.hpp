// A scene made ready for rays, in one executor's memory.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "backend/transfer.hpp"
#include "kernels/emit/ray_batch.hpp"
#include "kernels/geometry/frame.hpp"
#include "rayface/scene.hpp"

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
  Buffer<TrianglePair> pairs;
  Buffer<Plane> planes;
  Buffer<Layer> layer;
  /// Empty unless many triangles coincide.
  Buffer<Coincident> coincident;
  Buffer<std::uint32_t> layers;
  /// So many of the last pairs are left out of every search.
  std::uint32_t hidden_pairs = 0;

  Buffer<PairResiduals> residuals;
  Frame frame{};

  [[nodiscard]] Faces view() const {
    return {static_cast<std::uint32_t>(layer.size()),
            static_cast<std::uint32_t>(pairs.size()) - hidden_pairs,
            pairs.data(),
            planes.data(),
            layer.data(),
            coincident.data(),
            layers.data(),
            residuals.data(),
            frame};
  }

  [[nodiscard]] std::size_t bytes() const {
    return pairs.bytes() + planes.bytes() + layer.bytes() + coincident.bytes() + layers.bytes() +
           residuals.bytes();
  }
};

struct EmitterBuffers {
  Buffer<std::uint32_t> first_piece;
  Buffer<float> area;
  Buffer<std::uint32_t> triangle;
  Buffer<std::uint32_t> area_before;
  Buffer<Subtriangle<float>> part;
  bool by_side = false, open = false;

  [[nodiscard]] Emitters view() const {
    return {first_piece.data(),
            area.data(),
            triangle.data(),
            area_before.data(),
            part.data(),
            by_side,
            open};
  }

  [[nodiscard]] std::size_t bytes() const {
    return first_piece.bytes() + area.bytes() + triangle.bytes() + area_before.bytes() +
           part.bytes();
  }
};

/// What is not buried of each face or, if it is two-sided, of each side.
struct OpenParts {
  EmitterBuffers emitters;
  /// On the host, in the mesh's own unit.
  std::vector<double> areas;
};

inline constexpr std::uint32_t kNoFace = ~0U;

/// The lowest-numbered faces that overlap one in its plane.
struct FaceContact {
  /// One that points the same way and lies under it, and one that points the other way.
  std::uint32_t below, opposite;
};

struct TreeBuffers {
  Buffer<Node> nodes;
  Branch root{Vec3f{}, 0.0F, UpperBounds{}, kNoLink};

  [[nodiscard]] Tree view() const { return {nodes.data(), root}; }
};

struct PreparedScene {
  Frame frame{};
  FaceBuffers faces;
  TreeBuffers tree;
  /// Each face as a whole.
  EmitterBuffers emitters;
  /// The faces by position. Tracing them in this order keeps the nodes in use in the cache.
  Buffer<std::uint32_t> order;
  /// On the host, in the mesh's own unit.
  std::vector<double> areas;
  Method method = Method::bvh;

  [[nodiscard]] SceneView view() const { return {faces.view(), tree.view()}; }

  [[nodiscard]] std::size_t bytes() const {
    return faces.bytes() + tree.nodes.bytes() + emitters.bytes() + order.bytes();
  }
};

// The words with which a scene is refused for its size.
inline std::string scene_of(std::uint64_t faces) {
  return "a scene of " + std::to_string(faces) + " faces";
}
inline constexpr const char* kTooLargeForHost = "run it with more memory, or simplify the mesh";
inline constexpr const char* kTooLargeForCard = "use the CPU back end, or simplify the mesh";

}  // namespace rayface
