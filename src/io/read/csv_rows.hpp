#pragma once

#include <csv.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rayface::read {

/// Walks through the rows of a CSV text, past those whose cells are all empty.
class CsvRows {
 public:
  CsvRows(std::string_view text, char separator);
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;
  ~CsvRows();

  /// Moves on to the next row, if there is one. Throws ParseError if it is too long or never ends.
  [[nodiscard]] bool advance();
  /// Without quotes or the blanks around them. Valid until the next `advance`.
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  /// Where the row starts in the text.
  [[nodiscard]] const char* position() const { return position_; }
  /// All that follows the row.
  [[nodiscard]] std::string_view unread() const { return unread_; }

 private:
  void split_row();
  void parse(std::string_view text);

  csv_parser parser_{};
  std::string_view unread_;
  const char* position_ = nullptr;
  bool row_has_ended_ = false;
  /// The row's cells one after another, and where each of them ends.
  std::string joined_;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> cells_;
};

}  // namespace rayface::read
