#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/geometry/faces.hpp"
#include "kernels/geometry/frame.hpp"
#include "rayface/scene.hpp"

namespace rayface::checking {

inline constexpr std::uint32_t kNone = ~0U;

/// Normals with a larger dot product are taken for parallel.
inline constexpr double kNearlyParallel = 0.99;

/// A yes or no for each face, which threads can write side by side.
using Flags = std::vector<std::uint8_t>;

/// A scene's mesh as the checks see it: welded, without duplicates, in the frame in which rays are
/// traced, and with the scene's `flip` applied to triangles and normals.
class Model {
 public:
  explicit Model(const Scene& scene);

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const Mesh& mesh() const { return scene_->mesh(); }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] bool is_flipped() const { return scene_->options().flip; }
  [[nodiscard]] std::size_t face_count() const { return original_.size(); }

  /// The first face with the same corners in the same order. That is mostly the face itself.
  [[nodiscard]] std::uint32_t original(std::uint32_t face) const { return original_[face]; }
  /// In the frame. It is 0 for a duplicate, so the checks pass over those.
  [[nodiscard]] double area(std::uint32_t face) const;
  [[nodiscard]] double total_area() const { return total_area_; }
  /// The mean over the face, of unit length.
  [[nodiscard]] Vec3d normal(std::uint32_t face) const { return convert<double>(normals_[face]); }

  /// The first vertex that lies where this corner does, to a quarter of an epsilon. Corners count
  /// as in `Mesh::corners`.
  [[nodiscard]] std::uint32_t vertex(std::uint32_t corner) const { return welded_[corner]; }
  [[nodiscard]] Vec3d point(std::uint32_t corner) const { return place(vertex(corner)); }
  [[nodiscard]] std::uint32_t face_of(std::uint32_t corner) const { return face_of_[corner]; }
  /// The corner at the other end of the edge that starts at this one.
  [[nodiscard]] std::uint32_t next(std::uint32_t corner) const {
    const std::uint32_t face = face_of(corner);
    return corner + 1 < mesh().face_starts[face + 1] ? corner + 1 : mesh().face_starts[face];
  }

  [[nodiscard]] std::uint32_t first_triangle(std::uint32_t face) const {
    return mesh().face_starts[face] - 2 * face;
  }
  [[nodiscard]] Triangle<double> triangle(std::uint32_t index) const;
  /// A hash of where the triangle's corners lie in the mesh, in whatever order.
  [[nodiscard]] std::uint64_t triangle_hash(std::uint32_t index) const;

 private:
  [[nodiscard]] const std::uint32_t* triangle_vertices(std::uint32_t index) const {
    return &(cut_.empty() ? mesh().corners : cut_)[std::size_t{3} * index];
  }
  [[nodiscard]] Vec3d place(std::uint32_t vertex) const {
    return frame_.to_frame(bit_cast<Vec3d>(mesh().vertices[vertex]));
  }
  void weld();
  void find_duplicates();
  void measure();

  const Scene* scene_;
  std::span<const double> areas_;
  Frame frame_;
  /// Three vertices for each triangle. Empty if the faces are triangles.
  std::vector<std::uint32_t> cut_;
  std::vector<std::uint32_t> welded_, face_of_, original_;
  std::vector<Vec3f> normals_;
  double total_area_ = 0;
};

/// The epsilon at a point of the frame.
[[nodiscard]] inline double epsilon_near(const Vec3d& point) {
  return epsilon_at(largest(abs(point)));
}

}  // namespace rayface::checking
