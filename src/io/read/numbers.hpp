#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>

#include "io/read/fault.hpp"
#include "io/read/records.hpp"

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

/// Removes the first of some words of a record, and returns its value. Throws Fault.
template <typename Number>
Number take_number(std::string_view& words, const Record& record) {
  const std::string_view word = take_word(words);
  if (const std::optional<Number> value = parse_number<Number>(word)) return *value;
  throw Fault(record.position,
              word.empty() ? "a value is missing" : quote(word) + " is not a valid number here");
}

// tinyobjloader reads `1,75` as 1 and `nan` as 0 without a word, so it is only handed numbers that
// have passed the next two checks.

/// How many decimal numbers a record holds. Throws Fault if it holds anything else.
[[nodiscard]] std::size_t count_decimals(const Record& record);

/// How many corners (`v`, `v/vt`, `v//vn` or `v/vt/vn`) a face holds. Throws Fault if it holds
/// anything else, or a vertex index that does not fit an `int`.
[[nodiscard]] std::size_t count_corners(const Record& record);

/// Even a checked number such as `0e999` overflows in tinyobjloader's arithmetic.
[[nodiscard]] inline bool is_finite(const std::array<double, 3>& values) {
  return std::isfinite(values[0]) && std::isfinite(values[1]) && std::isfinite(values[2]);
}

}  // namespace rayface::read
