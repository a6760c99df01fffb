#include <utf8.h>

#include <algorithm>
#include <iterator>

#include "rayface/write.hpp"
#include "write/npy.hpp"
#include "write/zip_writer.hpp"

namespace rayface {
namespace {

/// Bytes that are not UTF-8 become U+FFFD.
std::u32string code_points(const std::string& name) {
  return utf8::utf8to32(utf8::replace_invalid(name));
}

template <typename Number>
void add_array(ZipWriter& zip, const std::string& member, const Values<Number>& values) {
  zip.begin_member(member, Compression::none);
  zip.write(npy_header(npy_type<Number>(), {values.size()}));
  zip.write(bytes_of(values.view()));
  zip.end_member();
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

}  // namespace

void write_npz(const Table& table, OutputFile& file) {
  ZipWriter zip(file);
  for (const Column& column : table.columns()) {
    const std::string member = column.name + ".npy";
    std::visit([&](const auto& cells) { add_array(zip, member, cells); }, column.cells);
  }
  zip.finish();
}

}  // namespace rayface
