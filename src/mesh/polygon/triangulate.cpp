#include "mesh/polygon/triangulate.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <span>

#include "backend/host_memory.hpp"
#include "backend/logger.hpp"
#include "mesh/polygon/ear_clipping.hpp"
#include "mesh/polygon/flatten.hpp"
#include "mesh/polygon/quad.hpp"

namespace rayface {
namespace {

using Corners = std::span<const std::uint32_t>;
using Triangles = std::span<std::uint32_t>;

constexpr std::size_t kFacesPerTask = 4096;

void cut_quad(const std::vector<Point>& vertices, Corners face, bool flip, Triangles triangles) {
  constexpr std::array<unsigned, 6> kFromCorner0 = {0, 1, 2, 0, 2, 3};
  const unsigned first = polygon::quad_cut_corner(
      {vertices[face[0]], vertices[face[1]], vertices[face[2]], vertices[face[3]]}, flip);
  std::transform(kFromCorner0.begin(), kFromCorner0.end(), triangles.begin(),
                 [&](unsigned corner) { return face[(first + corner) % 4]; });
}

void cut_face(const Mesh& mesh, std::size_t index, bool flip, Triangles triangles) {
  const Corners face = mesh.face(index);
  if (face.size() == 3) {
    std::copy_n(face.begin(), 3, triangles.begin());
  } else if (face.size() == 4) {
    cut_quad(mesh.vertices, face, flip, triangles);
  } else {
    const polygon::Clipping clipping = polygon::clip_ears(polygon::flatten(mesh.vertices, face));
    std::transform(clipping.corners.begin(), clipping.corners.end(), triangles.begin(),
                   [&](std::uint32_t corner) { return face[corner]; });
    if (clipping.gave_up) {
      logger()->warn("face {} touches or crosses itself too often; its triangles may overlap",
                     index);
    }
  }
}

}  // namespace

std::vector<std::uint32_t> triangulate(const Mesh& mesh, bool flip) {
  auto triangles =
      vector_paged_in<std::uint32_t>(3 * (mesh.corners.size() - 2 * mesh.face_count()));
  const auto cut_faces = [&](const tbb::blocked_range<std::size_t>& faces) {
    for (std::size_t face = faces.begin(); face != faces.end(); ++face) {
      cut_face(mesh, face, flip, triangles_of(mesh, face, Triangles(triangles)));
    }
  };
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, mesh.face_count(), kFacesPerTask),
                    cut_faces);
  return triangles;
}

}  // namespace rayface
