#include "write/text.hpp"

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <utility>

#include "exec/threads.hpp"
#include "table/formula.hpp"

namespace rayface {
namespace {

/// About 300 kB of text, which is still in the cache when it is written.
constexpr std::size_t kLinesPerPiece = 4096;
constexpr std::size_t kUsualLineSize = 80;

}  // namespace

std::string as_csv_field(const std::string& text) {
  std::string field = reads_as_formula(text) ? "'" + text : text;
  // Spreadsheets also split at semicolons and tabs, depending on the locale.
  if (field.find_first_of(",\"\r\n;\t") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

void write_lines(OutputFile& file, std::size_t count, unsigned threads, const FormatLines& format) {
  std::size_t next_line = 0;
  const auto take_piece = [&](tbb::flow_control& flow) {
    if (next_line >= count) flow.stop();
    return std::exchange(next_line, next_line + kLinesPerPiece);
  };
  const auto format_piece = [&](std::size_t begin) {
    const std::size_t end = std::min(begin + kLinesPerPiece, count);
    std::string text;
    text.reserve((end - begin) * kUsualLineSize);
    format(begin, end, text);
    return text;
  };
  const auto write_piece = [&](const std::string& text) { file.write(text); };

  using tbb::filter_mode;
  with_threads(threads, [&] {
    tbb::parallel_pipeline(
        std::size_t{2} * tbb::this_task_arena::max_concurrency(),
        tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, take_piece) &
            tbb::make_filter<std::size_t, std::string>(filter_mode::parallel, format_piece) &
            tbb::make_filter<std::string, void>(filter_mode::serial_in_order, write_piece));
  });
}

}  // namespace rayface
