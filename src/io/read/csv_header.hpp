#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/read/csv_table.hpp"
#include "io/read/text.hpp"

namespace rayface::read {

/// A cell of the header.
struct Heading {
  explicit Heading(std::string_view text);

  /// Whether this is one of the spellings in `names`, which stand between bars.
  [[nodiscard]] bool is(std::string_view names) const;
  /// Whether one of those spellings is among its words, as `dni` is in `DNI clear sky`.
  [[nodiscard]] bool mentions(std::string_view names) const;

  std::string cell;
  /// The cell taken apart, in lower case: `Temperature (K)` is "temperature" and "k".
  std::string name, unit;
  /// Whether the unit stands without brackets, as in `temperature_K`.
  bool has_bare_unit = false;
};

[[nodiscard]] inline std::string_view first_spelling(std::string_view names) {
  return names.substr(0, names.find('|'));
}

struct HeaderRow {
  char separator = ',';
  const char* position = nullptr;
  std::vector<Heading> headings;
  /// The wanted header that it comes nearest to, and how many of its columns it has and lacks.
  std::size_t wanted = 0, found = 0, missing = 0;
  /// The text below it.
  std::string_view body;
};

/// Finds the first row that has all the columns of a wanted header, and with it the separator.
/// Whatever stands above is a title. Throws InputError if there is no such row.
[[nodiscard]] HeaderRow find_header(const Text& text, const std::vector<CsvTable::Header>& wanted);

}  // namespace rayface::read
