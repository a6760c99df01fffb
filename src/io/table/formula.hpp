#pragma once

#include <cstddef>
#include <string_view>

namespace rayface {

/// Whether a name needs a leading apostrophe in a CSV file, or a spreadsheet would run it. It looks
/// past apostrophes too, so that two different names never become the same field.
[[nodiscard]] inline bool reads_as_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos && text.find_first_of("=+-@\t\r", first) == first;
}

}  // namespace rayface
