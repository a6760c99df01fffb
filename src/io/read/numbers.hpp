#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>

#include "io/read/records.hpp"
#include "io/read/text.hpp"

namespace rayface::read {

/// The value of a word that is one number in the range of `Number`. `inf` and `nan` pass.
template <typename Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const char* const end = word.data() + word.size();
  Number value{};
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

/// Removes the first of some words if it is a plain number, without scanning it twice.
template <typename Number>
[[nodiscard]] bool take_plain_number(std::string_view& words, Number& value) {
  const char* start = words.begin();
  while (start != words.end() && is_blank(*start)) ++start;
  const auto [stop, error] = std::from_chars(start, words.end(), value);
  if (error != std::errc() || (stop != words.end() && static_cast<unsigned char>(*stop) > ' '))
    return false;
  words = {stop, words.end()};
  return true;
}

/// Removes the first of some words, and returns its value. Throws ParseError at `position`.
template <typename Number>
Number take_number(std::string_view& words, const char* position) {
  if (Number value; take_plain_number(words, value)) return value;
  const std::string_view word = take_token(words);
  if (const std::optional<Number> value = parse_number<Number>(word)) return *value;
  throw ParseError(
      position, word.empty() ? "a value is missing" : quote(word) + " is not a valid number here");
}

/// The same for a finite number on this line. Some exporters write decimal commas, which can mean
/// nothing else between blanks.
double take_coordinate(std::string_view& words, const char* position);

/// Whether a word is NaN or infinity, as C libraries print them: `-nan(ind)`, `Inf`, `1.#QNAN0`.
[[nodiscard]] bool is_nan_or_infinity(std::string_view word);

// tinyobjloader reads `1,75` as 1 and `nan` as 0 without a word, so it is only handed numbers that
// have passed the next two checks.

/// How many decimal numbers a record holds. Throws ParseError if it holds anything else, but those
/// after the first `used` need not be finite.
[[nodiscard]] std::size_t count_decimals(const Record& record, std::size_t used);

/// How many corners (`v`, `v/vt`, `v//vn` or `v/vt/vn`) a face holds. Throws ParseError if it holds
/// anything else, or a vertex index that does not fit an `int`.
[[nodiscard]] std::size_t count_corners(const Record& record);

/// Even a checked number such as `0e999` overflows in tinyobjloader's arithmetic.
[[nodiscard]] inline bool is_finite(const std::array<double, 3>& values) {
  return std::isfinite(values[0]) && std::isfinite(values[1]) && std::isfinite(values[2]);
}

}  // namespace rayface::read
