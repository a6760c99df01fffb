#include "io/read/csv_rows.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <new>
#include <utility>

#include "io/read/limits.hpp"
#include "io/read/records.hpp"
#include "io/read/text.hpp"

namespace rayface::read {
namespace {

/// Text pasted into a spreadsheet often brings no-break spaces along.
std::string_view trim_cell(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  cell = trim(cell);
  while (cell.starts_with(kNoBreakSpace)) cell = trim(cell.substr(kNoBreakSpace.size()));
  while (cell.ends_with(kNoBreakSpace)) {
    cell = trim(cell.substr(0, cell.size() - kNoBreakSpace.size()));
  }
  return cell;
}

}  // namespace

CsvRows::CsvRows(std::string_view text, char separator) : unread_(text) {
  csv_init(&parser_, CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
}

CsvRows::~CsvRows() { csv_free(&parser_); }

bool CsvRows::advance() {
  while (!unread_.empty()) {
    split_row();
    if (!std::ranges::all_of(cells_, &std::string_view::empty)) return true;
  }
  return false;
}

// libcsv tells no positions, so it is handed a line at a time.
void CsvRows::split_row() {
  position_ = unread_.data();
  joined_.clear();
  ends_.clear();
  for (row_has_ended_ = false; !row_has_ended_;) {
    if (unread_.empty()) throw ParseError(position_, "a quote in this row is never closed");
    const std::string_view line = cut_line(unread_);
    if (std::cmp_greater(unread_.data() - position_, kMaxRowBytes)) {
      throw ParseError(position_,
                       fmt::format("the row has an open quote, or is longer than the limit "
                                   "of {} MiB",
                                   kMaxRowBytes >> 20));
    }
    parse(line);
    parse("\n");
  }
  cells_.clear();
  for (std::size_t start = 0; const std::size_t end : ends_) {
    cells_.push_back(trim_cell({joined_.data() + start, end - start}));
    start = end;
  }
}

void CsvRows::parse(std::string_view text) {
  const auto end_cell = [](void* cell, std::size_t size, void* self) {
    auto& rows = *static_cast<CsvRows*>(self);
    rows.ends_.push_back(rows.joined_.append(static_cast<const char*>(cell), size).size());
  };
  const auto end_row = [](int /*line_end*/, void* self) {
    static_cast<CsvRows*>(self)->row_has_ended_ = true;
  };
  // Unless it is told to be strict, libcsv fails only for want of memory.
  if (csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this) != text.size()) {
    throw std::bad_alloc();
  }
}

}  // namespace rayface::read
