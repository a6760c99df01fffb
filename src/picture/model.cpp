#include "picture/model.hpp"

#include "backend/host_memory.hpp"
#include "backend/threads.hpp"
#include "mesh/polygon/area_vector.hpp"
#include "picture/lens.hpp"

namespace rayface::picture {

Model::Model(const Scene& scene, std::size_t sides)
    : scene_(&scene), sides_(sides), normals_(vector_paged_in<Vec3f>(scene.mesh().face_count())) {
  const Mesh& mesh = scene.mesh();
  const std::span<const double> areas = scene.areas();
  parallel_for(normals_.size(), [&](std::size_t face) {
    if (areas[face] == 0) return;
    const std::span<const std::uint32_t> corners = mesh.face(face);
    const Vec3d sum = polygon::twice_area_vector(
        corners.size(), [&](std::size_t i) { return as_vector(mesh.vertices[corners[i]]); });
    // A face that crosses itself can have area and still no normal.
    if (length(sum) > 0) normals_[face] = convert<float>(normalised(sum));
  });
}

}  // namespace rayface::picture
