#include "rayface/make_mesh.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "mesh/validate.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

/// Collects faces from one array of indices, checking each number before it is narrowed.
class MeshBuilder {
 public:
  MeshBuilder(const Vectors& vertices, const Indices& indices) : indices_(indices) {
    constexpr std::size_t kMost = std::numeric_limits<std::uint32_t>::max();
    if (vertices.count > kMost || indices.size() > kMost) {
      throw InputError(fmt::format("the mesh has more than {} vertices or corners", kMost));
    }
    mesh_.vertices.reserve(vertices.count);
    for (std::size_t i = 0; i < vertices.count; ++i) mesh_.vertices.push_back(vertices[i]);
    mesh_.corners.reserve(indices.size());
  }

  /// Adds the `size` indices from `first` on as a face, and returns where they end.
  std::size_t add_face(std::size_t first, std::int64_t size) {
    if (size < 3) throw fault("has fewer than three corners");
    if (std::cmp_greater(size, indices_.size() - first)) {
      throw fault(
          fmt::format("has {} corners, but only {} are left", size, indices_.size() - first));
    }
    const std::size_t end = first + size;
    for (std::size_t i = first; i < end; ++i) add_corner(indices_[i]);
    mesh_.face_starts.push_back(mesh_.corners.size());
    return end;
  }

  Mesh finish() {
    validate(mesh_);
    return std::move(mesh_);
  }

 private:
  void add_corner(std::int64_t vertex) {
    if (vertex < 0 || std::cmp_greater_equal(vertex, mesh_.vertices.size())) {
      throw fault(fmt::format("uses vertex {}, but there are {}, numbered from 0", vertex,
                              mesh_.vertices.size()));
    }
    mesh_.corners.push_back(vertex);
  }

  [[nodiscard]] InputError fault(std::string_view cause) const {
    return InputError{fmt::format("face {} {}", mesh_.face_count(), cause)};
  }

  Indices indices_;
  Mesh mesh_;
};

}  // namespace

Mesh make_mesh(const Vectors& vertices, const Indices& corners, std::size_t corners_per_face) {
  MeshBuilder builder(vertices, corners);
  for (std::size_t next = 0; next < corners.size();) {
    next = builder.add_face(next, static_cast<std::int64_t>(corners_per_face));
  }
  return builder.finish();
}

Mesh make_mesh(const Vectors& vertices, const Indices& corners, const Indices& face_starts) {
  if (face_starts.size() == 0 || face_starts[0] != 0 ||
      std::cmp_not_equal(face_starts[face_starts.size() - 1], corners.size())) {
    throw InputError("face_starts must run from 0 to the number of corners");
  }
  MeshBuilder builder(vertices, corners);
  for (std::size_t face = 0; face + 1 < face_starts.size(); ++face) {
    const std::int64_t start = face_starts[face];
    builder.add_face(start, std::max(face_starts[face + 1], start) - start);
  }
  return builder.finish();
}

Mesh make_mesh_from_cells(const Vectors& vertices, const Indices& cells) {
  MeshBuilder builder(vertices, cells);
  for (std::size_t next = 0; next < cells.size();) next = builder.add_face(next + 1, cells[next]);
  return builder.finish();
}

}  // namespace rayface
