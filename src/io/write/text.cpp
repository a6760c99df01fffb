#include "io/write/text.hpp"

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "backend/threads.hpp"
#include "io/table/formula.hpp"

namespace rayface {

std::string as_csv_field(const std::string& text) {
  std::string field = reads_as_formula(text) ? "'" + text : text;
  // Spreadsheets also split at semicolons and tabs, depending on the locale.
  const auto needs_quotes = [](char c) {
    return c == ',' || c == '"' || c == '\r' || c == '\n' || c == ';' || c == '\t';
  };
  if (std::ranges::none_of(field, needs_quotes)) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

void write_lines(OutputFile& file, std::size_t count, unsigned threads, const FormatLines& format,
                 std::size_t lines_per_piece) {
  // Pieces leave in order, so those under way never share a text.
  std::vector<std::string> texts(std::size_t{2} * thread_count(threads));
  std::size_t next_piece = 0;
  const auto take_piece = [&](tbb::flow_control& flow) {
    if (next_piece * lines_per_piece >= count) flow.stop();
    return next_piece++;
  };
  const auto format_piece = [&](std::size_t piece) {
    // Moved aside, or the sizes of neighbouring texts would share a cache line.
    std::string text = std::move(texts[piece % texts.size()]);
    text.clear();
    format(piece * lines_per_piece, std::min((piece + 1) * lines_per_piece, count), text);
    return &(texts[piece % texts.size()] = std::move(text));
  };
  const auto write_piece = [&](const std::string* text) { file.write(*text); };

  using tbb::filter_mode;
  with_threads(threads, [&] {
    tbb::parallel_pipeline(
        texts.size(),
        tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, take_piece) &
            tbb::make_filter<std::size_t, std::string*>(filter_mode::parallel, format_piece) &
            tbb::make_filter<std::string*, void>(filter_mode::serial_in_order, write_piece));
  });
}

}  // namespace rayface
