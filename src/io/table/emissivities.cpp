#include <unordered_map>

#include "rayface/error.hpp"
#include "rayface/write_matrix.hpp"

namespace rayface {

std::vector<double> emissivities(const Scene& scene, const ViewFactors& matrix, GroupBy by) {
  const Mesh& mesh = scene.mesh();
  std::unordered_map<std::string, double> reflectance_of;
  for (const Material& material : mesh.material_library) {
    const Rgb colour = material.reflectance.value_or(Rgb{});
    reflectance_of[material.name] = (colour[0] + colour[1] + colour[2]) / 3;
  }
  const Text materials = surface_of_face(mesh, GroupBy::material);
  std::vector<double> reflecting(mesh.face_count());
  for (std::size_t face = 0; face < mesh.face_count() - mesh.blocker_count; ++face) {
    reflecting[face] = scene.areas()[face] * reflectance_of[materials[face]];
  }
  const Surfaces surfaces(mesh, scene.areas(), by == GroupBy::face ? GroupBy::patch : by, false);
  const Values<double> sums = surfaces.sum(std::move(reflecting));
  // Blockers have no rows.
  const std::size_t in_matrix = matrix.size() / (matrix.two_sided ? 2 : 1);
  if (in_matrix > sums.size() || in_matrix + mesh.blocker_count < sums.size()) {
    throw InputError("the matrix was made for another scene, or another grouping");
  }

  std::vector<double> result(matrix.size(), 1);
  for (std::size_t row = 0; row < result.size(); ++row) {
    const double area = matrix.areas[row];
    if (area > 0) result[row] -= sums[matrix.two_sided ? row / 2 : row] / area;
  }
  return result;
}

}  // namespace rayface
