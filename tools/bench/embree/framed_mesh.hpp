#pragma once

#include <cstdint>
#include <vector>

#include "kernels/geometry/triangle.hpp"
#include "mesh/frame.hpp"
#include "mesh/polygon/triangulate.hpp"
#include "rayface/count.hpp"

namespace rayface::bench {

/// A mesh's triangles in the frame of rayface's rays. They come from the mesh, not from the
/// prepared scene, so that a triangle lost in preparing would show.
class FramedMesh {
 public:
  explicit FramedMesh(const Mesh& mesh) : corners(triangulate(mesh, false)), mesh_(mesh) {
    const Frame frame = fit_frame(mesh);
    for (const auto& [x, y, z] : mesh.vertices) {
      vertices.push_back(convert<float>(frame.to_frame({x, y, z})));
    }
    for (std::uint32_t face = 0; face < mesh.face_count(); ++face) {
      face_of.resize(first_triangle(face + 1), static_cast<std::int32_t>(face));
    }
  }

  /// Whether `test(Triangle<double>)` holds for one of a face's triangles. kEscaped has none.
  template <class Test>
  [[nodiscard]] bool any_triangle(std::int32_t face, Test test) const {
    if (face == kEscaped) return false;
    for (std::size_t i = first_triangle(face); i < first_triangle(face + 1); ++i) {
      const auto corner = [&](int k) { return convert<double>(vertices[corners[3 * i + k]]); };
      if (test(Triangle<double>{corner(0), corner(1), corner(2)})) return true;
    }
    return false;
  }

  std::vector<Vec3f> vertices;
  std::vector<std::uint32_t> corners;
  /// For each triangle.
  std::vector<std::int32_t> face_of;

 private:
  [[nodiscard]] std::size_t first_triangle(std::uint32_t face) const {
    return mesh_.face_starts[face] - 2 * face;
  }

  const Mesh& mesh_;
};

}  // namespace rayface::bench
