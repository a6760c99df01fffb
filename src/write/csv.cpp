#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "exec/threads.hpp"
#include "rayface/write.hpp"

namespace rayface {
namespace {

/// About 300 kB of text, which is still in the cache when it is written.
constexpr std::size_t kRowsPerPiece = 4096;

/// Looks past apostrophes too, so that two different names never become the same field.
bool reads_as_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos && text.find_first_of("=+-@\t\r", first) == first;
}

std::string as_field(const std::string& text) {
  std::string field = reads_as_formula(text) ? "'" + text : text;
  // Spreadsheets also split at semicolons and tabs, depending on the locale.
  if (field.find_first_of(",\"\r\n;\t") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

/// The columns with each distinct name escaped once, rather than once for each row.
std::vector<Cells> with_names_as_fields(const Table& table) {
  std::vector<Cells> columns;
  for (const Column& column : table.columns()) {
    if (auto* text = std::get_if<Text>(&columns.emplace_back(column.cells))) {
      std::vector<std::string> fields(text->names.size());
      std::ranges::transform(text->names.view(), fields.begin(), as_field);
      text->names = Values(std::move(fields));
    }
  }
  return columns;
}

void append(std::string& csv, const std::string& field) { csv += field; }

template <typename Number>
void append(std::string& csv, Number number) {
  std::array<char, 32> digits;
  csv.append(digits.data(),
             std::to_chars(digits.begin(), digits.end(), number).ptr - digits.data());
}

std::string header_line(const Table& table) {
  std::string line;
  for (const Column& column : table.columns()) {
    if (!line.empty()) line += ',';
    line += as_field(column.name);
  }
  return line + '\n';
}

std::string lines(const std::vector<Cells>& columns, std::size_t begin, std::size_t end) {
  constexpr std::size_t kUsualFieldSize = 12;
  std::string csv;
  csv.reserve((end - begin) * columns.size() * kUsualFieldSize);
  for (std::size_t row = begin; row < end; ++row) {
    for (const Cells& column : columns) {
      std::visit([&](const auto& cells) { append(csv, cells[row]); }, column);
      csv += ',';
    }
    csv.back() = '\n';
  }
  return csv;
}

/// Formats pieces side by side and writes them in order, holding only a few at a time.
void write_lines(const std::vector<Cells>& columns, std::size_t rows, OutputFile& file) {
  std::size_t next_row = 0;
  const auto take_piece = [&](tbb::flow_control& flow) {
    if (next_row >= rows) flow.stop();
    return std::exchange(next_row, next_row + kRowsPerPiece);
  };
  const auto format_piece = [&](std::size_t begin) {
    return lines(columns, begin, std::min(begin + kRowsPerPiece, rows));
  };
  const auto write_piece = [&](const std::string& csv) { file.write(csv); };

  using tbb::filter_mode;
  tbb::parallel_pipeline(
      std::size_t{2} * tbb::this_task_arena::max_concurrency(),
      tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, take_piece) &
          tbb::make_filter<std::size_t, std::string>(filter_mode::parallel, format_piece) &
          tbb::make_filter<std::string, void>(filter_mode::serial_in_order, write_piece));
}

}  // namespace

void write_csv(const Table& table, OutputFile& file, const CsvOptions& options) {
  file.write(header_line(table));
  const std::vector<Cells> columns = with_names_as_fields(table);
  const std::size_t rows = std::min(table.row_count(), options.max_rows);
  with_threads(options.threads, [&] { write_lines(columns, rows, file); });
}

}  // namespace rayface
