#include "picture/model.hpp"

#include <tbb/parallel_for.h>

#include "picture/lens.hpp"

namespace rayface {

Model::Model(const Scene& scene, std::size_t sides)
    : scene_(&scene), sides_(sides), normals_(scene.mesh().face_count()) {
  const Mesh& mesh = scene.mesh();
  const std::span<const double> areas = scene.areas();
  tbb::parallel_for(std::size_t{0}, normals_.size(), [&](std::size_t face) {
    if (areas[face] == 0) return;
    const std::span<const std::uint32_t> corners = mesh.face(face);
    const auto arm = [&](std::size_t i) {
      return as_vector(mesh.vertices[corners[i]]) - as_vector(mesh.vertices[corners[0]]);
    };
    Vec3d sum{};
    for (std::size_t i = 2; i < corners.size(); ++i) sum = sum + cross(arm(i - 1), arm(i));
    // A face that crosses itself can have area and still no normal.
    if (length(sum) > 0) normals_[face] = convert<float>(normalised(sum));
  });
}

}  // namespace rayface
