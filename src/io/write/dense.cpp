// The formats that spell out every zero: NumPy's and View3D's.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "io/write/npy.hpp"
#include "io/write/text.hpp"
#include "rayface/write_matrix.hpp"

namespace rayface {
namespace {

/// Writes what `append_row(bytes, numbers)` makes of each row with its zeros.
template <class AppendRow>
void write_dense_rows(const ViewFactors& matrix, OutputFile& file, AppendRow append_row) {
  const auto format = [&](std::size_t begin, std::size_t end, std::string& bytes) {
    std::vector<double> dense;
    for (std::size_t row = begin; row < end; ++row) {
      dense.assign(matrix.size(), 0);
      for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
        dense[matrix.columns[i]] = matrix.factors[i];
      }
      append_row(bytes, dense);
    }
  };
  constexpr std::size_t kNumbersPerPiece = 1 << 15;
  write_lines(file, matrix.size(), 0, format, 1 + kNumbersPerPiece / (matrix.size() + 1));
}

void append_line(std::string& text, std::span<const double> numbers) {
  for (const double number : numbers) {
    number == 0 ? append_all(text, '0', ' ') : append_all(text, number, ' ');  // Most are.
  }
  text.back() = '\n';
}

}  // namespace

void write_npy(const ViewFactors& matrix, OutputFile& file) {
  file.require_room(matrix.size() * matrix.size() * sizeof(double));
  file.write(npy_header(npy_type<double>(), {matrix.size(), matrix.size()}));
  write_dense_rows(matrix, file,
                   [](std::string& bytes, std::span<const double> row) { bytes += bytes_of(row); });
}

void write_view3d(const ViewFactors& matrix, std::span<const double> emissivities,
                  OutputFile& file) {
  if (emissivities.size() != matrix.size()) {
    throw InputError(fmt::format("{} emissivities were given for {} surfaces", emissivities.size(),
                                 matrix.size()));
  }
  file.require_room(matrix.size() * matrix.size() * 2);
  const auto is_empty = [](const FactorColumn& sink) {
    return std::ranges::max(sink.factors) == 0;
  };
  const int enclosure = is_empty(matrix.escaped) && is_empty(matrix.back) ? 1 : 0;
  // Program and version of the format, text, enclosure, no emissivities folded in, surfaces.
  std::string head =
      fmt::format("{:<30}\n", fmt::format("View3D 3.2 0 {} 0 {}", enclosure, matrix.size()));
  append_line(head, matrix.areas);
  file.write(head);
  write_dense_rows(matrix, file, append_line);

  // View3D keeps within these bounds, as its solver divides by emissivity and by reflectance.
  std::string line;
  for (const double value : emissivities) {
    line += fmt::format("{:.6g} ", std::clamp(value, 0.001, 0.999));
  }
  line.back() = '\n';
  file.write(line);
}

std::vector<double> emissivities(const Scene& scene, const ViewFactors& matrix, GroupBy by) {
  const Mesh& mesh = scene.mesh();
  std::unordered_map<std::string, double> reflectance_of;
  for (const Material& material : mesh.material_library) {
    const Rgb colour = material.reflectance.value_or(Rgb{});
    reflectance_of[material.name] = (colour[0] + colour[1] + colour[2]) / 3;
  }
  const Text materials = surface_of_face(mesh, GroupBy::material);
  std::vector<double> reflecting(mesh.face_count());
  std::vector<double> whole(mesh.face_count());
  for (std::size_t face = 0; face < mesh.face_count() - mesh.blocker_count; ++face) {
    whole[face] = scene.areas()[face];
    reflecting[face] = whole[face] * reflectance_of[materials[face]];
  }
  const Surfaces surfaces(mesh, scene.areas(), by == GroupBy::face ? GroupBy::patch : by, false);
  const Values<double> sums = surfaces.sum(std::move(reflecting));
  const Values<double> areas = surfaces.sum(std::move(whole));
  // Blockers have no rows.
  const std::size_t in_matrix = matrix.size() / (matrix.two_sided ? 2 : 1);
  if (in_matrix > sums.size() || in_matrix + mesh.blocker_count < sums.size()) {
    throw InputError("the matrix was made for another scene, or another grouping");
  }

  std::vector<double> result(matrix.size(), 1);
  for (std::size_t row = 0; row < result.size(); ++row) {
    const std::size_t surface = matrix.two_sided ? row / 2 : row;
    if (areas[surface] > 0) result[row] -= sums[surface] / areas[surface];
  }
  return result;
}

}  // namespace rayface
