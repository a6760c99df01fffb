// The formats that spell out every zero: NumPy's and View3D's.
#include <fmt/core.h>

#include <algorithm>

#include "rayface/write_matrix.hpp"
#include "write/npy.hpp"
#include "write/text.hpp"

namespace rayface {
namespace {

template <class Visit>
void for_each_dense_row(const ViewFactors& matrix, Visit visit) {
  std::vector<double> dense(matrix.size());
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    std::ranges::fill(dense, 0);
    for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
      dense[matrix.columns[i]] = matrix.factors[i];
    }
    visit(std::span<const double>(dense));
  }
}

void write_numbers(std::span<const double> numbers, OutputFile& file) {
  std::string line;
  for (const double number : numbers) append_all(line, number, ' ');
  line.back() = '\n';
  file.write(line);
}

}  // namespace

void write_npy(const ViewFactors& matrix, OutputFile& file) {
  file.require_room(matrix.size() * matrix.size() * sizeof(double));
  file.write(npy_header(npy_type<double>(), {matrix.size(), matrix.size()}));
  for_each_dense_row(matrix, [&](std::span<const double> row) { file.write(bytes_of(row)); });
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
  file.write(
      fmt::format("{:<30}\n", fmt::format("View3D 3.2 0 {} 0 {}", enclosure, matrix.size())));
  write_numbers(matrix.areas, file);
  for_each_dense_row(matrix, [&](std::span<const double> row) { write_numbers(row, file); });

  // View3D keeps within these bounds, as its solver divides by emissivity and by reflectance.
  std::string line;
  for (const double value : emissivities) {
    line += fmt::format("{:.6g} ", std::clamp(value, 0.001, 0.999));
  }
  line.back() = '\n';
  file.write(line);
}

}  // namespace rayface
