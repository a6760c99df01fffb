#include <algorithm>

#include "backend/code_points.hpp"
#include "backend/tabulate.hpp"
#include "io/write/npy.hpp"
#include "io/write/text.hpp"
#include "io/write/zip_writer.hpp"
#include "rayface/write_matrix.hpp"

namespace rayface {
namespace {

/// `Stored` is the type that a reader is told, which has the same bits for these values.
template <typename Stored, typename Number>
void add_as(ZipWriter& zip, const std::string& member, std::span<const Number> numbers) {
  static_assert(sizeof(Stored) == sizeof(Number));
  zip.add(member, npy_header(npy_type<Stored>(), {numbers.size()}), bytes_of(numbers));
}

template <typename Number>
void add_array(ZipWriter& zip, const std::string& member, const Values<Number>& values) {
  add_as<Number>(zip, member, values.view());
}

template <typename Number>
void add_array(ZipWriter& zip, const std::string& member, const std::vector<Number>& values) {
  add_as<Number>(zip, member, std::span(values));
}

/// NumPy pads every string to the longest, at four bytes a letter, so text repays compression.
void add_array(ZipWriter& zip, const std::string& member, const Text& text) {
  const auto names =
      tabulate(text.names.size(), [&](std::size_t i) { return code_points(text.names[i]); });
  std::size_t width = 1;
  for (const std::u32string& name : names.view()) width = std::max(width, name.size());

  constexpr std::size_t kLettersPerPiece = std::size_t{1} << 17;
  const std::size_t rows_per_piece = 1 + kLettersPerPiece / width;
  const auto piece = [&](std::size_t index) {
    std::string bytes = index == 0 ? npy_header("<U" + std::to_string(width), {text.size()}) : "";
    const std::size_t end = std::min((index + 1) * rows_per_piece, text.size());
    for (std::size_t row = index * rows_per_piece; row < end; ++row) {
      const std::u32string& name = names[text.of_row[row]];
      bytes.append(bytes_of<char32_t>(name)).append((width - name.size()) * sizeof(char32_t), '\0');
    }
    return bytes;
  };
  zip.add(member, deflate_pieces(1 + text.size() / rows_per_piece, piece));
}

Text surface_names(const ViewFactors& matrix) {
  return one_name_a_row(tabulate(matrix.size(), [&](std::size_t i) { return matrix.name(i); }));
}

}  // namespace

void write_npz(const Table& table, OutputFile& file) {
  ZipWriter zip(file);
  for (const Column& column : table.columns()) {
    const std::string member = column.name + ".npy";
    std::visit([&](const auto& cells) { add_array(zip, member, cells); }, column.cells);
  }
  zip.finish();
}

void write_npz(const ViewFactors& matrix, OutputFile& file) {
  ZipWriter zip(file);
  // What SciPy reads.
  zip.add("format.npy", npy_header("|S3", {}), "csr");
  add_array(zip, "shape.npy", std::vector<std::int64_t>(2, matrix.size()));
  add_as<std::int64_t>(zip, "indptr.npy", std::span(matrix.row_starts));
  add_as<std::int32_t>(zip, "indices.npy", matrix.columns.view());
  add_array(zip, "data.npy", matrix.factors);

  add_array(zip, "stderr.npy", matrix.errors);
  add_array(zip, "names.npy", surface_names(matrix));
  add_array(zip, "areas.npy", matrix.areas);
  add_array(zip, "rays.npy", matrix.rays);
  add_array(zip, "escaped.npy", matrix.escaped.factors);
  add_array(zip, "escaped_stderr.npy", matrix.escaped.errors);
  add_array(zip, "back.npy", matrix.back.factors);
  add_array(zip, "back_stderr.npy", matrix.back.errors);
  if (matrix.geometry) add_array(zip, "geometry.npy", std::vector{*matrix.geometry});
  if (matrix.two_sided) add_array(zip, "side.npy", front_and_back(matrix.size()));
  zip.finish();
}

}  // namespace rayface
