// What the writers of text formats share.
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <functional>
#include <string>

#include "rayface/output_file.hpp"

namespace rayface {

/// A name as a CSV field that stays text in a spreadsheet.
[[nodiscard]] std::string as_csv_field(const std::string& text);

inline void append(std::string& text, std::string_view part) { text += part; }
inline void append(std::string& text, char letter) { text += letter; }

/// A real number takes the shortest form that reads back exactly.
template <typename Number>
requires std::is_arithmetic_v<Number>
void append(std::string& text, Number number) {
  std::array<char, 32> digits;
  text.append(digits.data(),
              std::to_chars(digits.begin(), digits.end(), number).ptr - digits.data());
}

template <typename... Parts>
void append_all(std::string& text, const Parts&... parts) {
  (append(text, parts), ...);
}

/// Appends the lines from `begin` to `end` to a text. It is called on several threads at once.
using FormatLines = std::function<void(std::size_t begin, std::size_t end, std::string& text)>;

/// About 300 kB of a table, which is still in the cache when it is written.
inline constexpr std::size_t kLinesPerPiece = 4096;

/// Formats pieces side by side and writes them in order, holding only a few at a time.
void write_lines(OutputFile& file, std::size_t count, unsigned threads, const FormatLines& format,
                 std::size_t lines_per_piece = kLinesPerPiece);

}  // namespace rayface
