#include "polygon/triangulate.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <span>

#include "polygon/quad.hpp"

namespace rayface {
namespace {

using Corners = std::span<const std::uint32_t>;
using Triangles = std::span<std::uint32_t>;

constexpr std::size_t kFacesPerTask = 4096;

void cut_fan(Corners face, std::size_t hub, Triangles triangles) {
  for (std::size_t i = 0; i + 2 < face.size(); ++i) {
    triangles[3 * i] = face[hub];
    triangles[3 * i + 1] = face[(hub + i + 1) % face.size()];
    triangles[3 * i + 2] = face[(hub + i + 2) % face.size()];
  }
}

void cut_face(const std::vector<Point>& vertices, Corners face, bool flip, Triangles triangles) {
  if (face.size() == 3) {
    std::copy_n(face.begin(), 3, triangles.begin());
  } else if (face.size() == 4) {
    const std::array quad{vertices[face[0]], vertices[face[1]], vertices[face[2]],
                          vertices[face[3]]};
    cut_fan(face, polygon::quad_cut_corner(quad, flip), triangles);
  } else {
    cut_fan(face, 0, triangles);
  }
}

}  // namespace

std::vector<std::uint32_t> triangulate(const Mesh& mesh, bool flip) {
  const auto first_index = [&](std::size_t face) {
    return 3 * (mesh.face_starts[face] - 2 * face);
  };
  std::vector<std::uint32_t> triangles(first_index(mesh.face_count()));
  const auto cut_faces = [&](const tbb::blocked_range<std::size_t>& faces) {
    for (std::size_t face = faces.begin(); face != faces.end(); ++face) {
      cut_face(mesh.vertices, mesh.face(face), flip,
               Triangles(triangles).subspan(first_index(face)));
    }
  };
  const tbb::blocked_range<std::size_t> all_faces(0, mesh.face_count(), kFacesPerTask);
  if (all_faces.is_divisible()) {
    tbb::parallel_for(all_faces, cut_faces);
  } else {
    cut_faces(all_faces);
  }
  return triangles;
}

}  // namespace rayface
