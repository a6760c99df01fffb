#include <algorithm>

#include "backend/tabulate.hpp"
#include "io/write/text.hpp"
#include "rayface/write.hpp"

namespace rayface {
namespace {

/// The columns with each distinct name escaped once, rather than once for each row.
std::vector<Cells> with_names_as_fields(const Table& table) {
  std::vector<Cells> columns;
  for (const Column& column : table.columns()) {
    if (auto* text = std::get_if<Text>(&columns.emplace_back(column.cells))) {
      text->names =
          tabulate(text->names.size(), [&](std::size_t i) { return as_csv_field(text->names[i]); });
    }
  }
  return columns;
}

std::string header_line(const Table& table) {
  std::string line;
  for (const Column& column : table.columns()) {
    if (!line.empty()) line += ',';
    line += as_csv_field(column.name);
  }
  return line + '\n';
}

}  // namespace

void write_csv(const Table& table, OutputFile& file, const CsvOptions& options) {
  file.write(header_line(table));
  const std::vector<Cells> columns = with_names_as_fields(table);
  const auto format = [&](std::size_t begin, std::size_t end, std::string& csv) {
    for (std::size_t row = begin; row < end; ++row) {
      for (const Cells& column : columns) {
        std::visit([&](const auto& cells) { append_all(csv, cells[row], ','); }, column);
      }
      csv.back() = '\n';
    }
  };
  write_lines(file, std::min(table.row_count(), options.max_rows), options.threads, format);
}

}  // namespace rayface
