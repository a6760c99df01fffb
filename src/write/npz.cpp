#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <numeric>

#include "rayface/write_matrix.hpp"
#include "write/npy.hpp"
#include "write/zip_writer.hpp"

namespace rayface {
namespace {

/// Bytes that are not UTF-8 become U+FFFD.
std::u32string code_points(const std::string& name) {
  return utf8::utf8to32(utf8::replace_invalid(name));
}

void add_stored(ZipWriter& zip, const std::string& member, const std::string& header,
                std::string_view elements) {
  zip.begin_member(member, Compression::none);
  zip.write(header);
  zip.write(elements);
  zip.end_member();
}

/// `Stored` is the type that a reader is told, which has the same bits for these values.
template <typename Stored, typename Number>
void add_as(ZipWriter& zip, const std::string& member, std::span<const Number> numbers) {
  static_assert(sizeof(Stored) == sizeof(Number));
  add_stored(zip, member, npy_header(npy_type<Stored>(), {numbers.size()}), bytes_of(numbers));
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
  std::vector<std::u32string> names(text.names.size());
  std::ranges::transform(text.names.view(), names.begin(), code_points);
  std::size_t width = 1;
  for (const std::u32string& name : names) width = std::max(width, name.size());

  zip.begin_member(member, Compression::fast);
  zip.write(npy_header("<U" + std::to_string(width), {text.size()}));
  constexpr std::size_t kLettersPerWrite = std::size_t{1} << 16;
  std::u32string rows;
  for (const std::uint32_t index : text.of_row.view()) {
    rows.append(names[index]).append(width - names[index].size(), U'\0');
    if (rows.size() >= kLettersPerWrite) {
      zip.write(bytes_of<char32_t>(rows));
      rows.clear();
    }
  }
  zip.write(bytes_of<char32_t>(rows));
  zip.end_member();
}

Text surface_names(const ViewFactors& matrix) {
  std::vector<std::string> names(matrix.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = matrix.name(i);
  std::vector<std::uint32_t> of_row(names.size());
  std::iota(of_row.begin(), of_row.end(), 0);
  return {Values(std::move(names)), Values(std::move(of_row))};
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
  add_stored(zip, "format.npy", npy_header("|S3", {}), "csr");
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
