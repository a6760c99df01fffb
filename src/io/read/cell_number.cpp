#include "io/read/cell_number.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <string>

#include "io/read/numbers.hpp"
#include "io/read/records.hpp"

namespace rayface::read {
namespace {

std::optional<double> read_plain(std::string_view text) {
  const std::optional<double> value = parse_number<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

/// Removes the first of `prefixes` that `text` starts with, and says whether there was one.
bool skip_any(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  const auto* const found =
      std::ranges::find_if(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
  if (found == prefixes.end()) return false;
  text.remove_prefix(found->size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(
      text.begin(), std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }));
  text.remove_prefix(digits.size());
  return digits;
}

/// Moves the digits before the decimal mark to `plain`. Fails if they are wrongly grouped.
bool take_whole_part(std::string_view& text, char decimal_mark, std::string& plain) {
  const std::string_view first = take_digits(text);
  plain += first;
  while (
      skip_any(text, {decimal_mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"})) {
    const std::string_view group = take_digits(text);
    if (first.empty() || first.size() > 3 || first.starts_with('0') || group.size() != 3 ||
        text.find_first_of("eE") != std::string_view::npos) {
      return false;
    }
    plain += group;
  }
  return true;
}

/// Removes the sign, in any of the forms `+1`, `-1`, `1-` and `(1)`, and says whether it is a
/// minus.
bool take_sign(std::string_view& cell) {
  const bool is_bracketed = cell.starts_with('(') && cell.ends_with(')');
  if (is_bracketed) cell.remove_prefix(1);
  if (is_bracketed || cell.ends_with('-')) {
    cell.remove_suffix(1);
    return true;
  }
  return !skip_any(cell, {"+"}) && skip_any(cell, {"-", "\u2212"});
}

std::optional<double> read_with(char decimal_mark, std::string_view cell) {
  const bool is_percent = cell.ends_with('%');
  if (is_percent) cell = trim(cell.substr(0, cell.size() - 1));
  std::string plain = take_sign(cell) ? "-" : "";
  if (!take_whole_part(cell, decimal_mark, plain)) return std::nullopt;
  if (cell.starts_with(decimal_mark)) {
    plain.append(1, '.').append(cell.substr(1));
  } else if (cell.empty() || cell.starts_with('e') || cell.starts_with('E')) {
    plain += cell;
  } else {
    return std::nullopt;
  }
  return read_plain(is_percent ? plain + "e-2" : plain);
}

}  // namespace

NumberStyle::NumberStyle(char separator) {
  if (separator == ',') usual_mark_ = '.';
  if (separator == ';') usual_mark_ = ',';
}

void NumberStyle::learn_from(std::string_view cell) {
  const bool with_point = read_with('.', cell).has_value();
  const bool with_comma = read_with(',', cell).has_value();
  if (with_point && !with_comma) has_points_ = true;
  if (with_comma && !with_point) has_commas_ = true;
}

NumberStyle::Reading NumberStyle::read(std::string_view cell) const {
  if (has_points_ != has_commas_) {
    if (const auto value = has_points_ ? read_plain(cell) : std::nullopt) return {*value};
    if (const auto value = read_with(has_points_ ? '.' : ',', cell)) return {*value};
  }
  const auto with_point = read_with('.', cell);
  const auto with_comma = read_with(',', cell);
  if (!with_point && !with_comma) return {.fault = "is not a finite number"};
  if (!with_comma || with_point == with_comma) return {*with_point};
  if (!with_point) return {*with_comma};
  if (cell.find(usual_mark_) != std::string_view::npos) {
    return {usual_mark_ == '.' ? *with_point : *with_comma};
  }
  return {.fault = "may be a fraction or thousands; add a 0 to a fraction, or drop the separator"};
}

}  // namespace rayface::read
