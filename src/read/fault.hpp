#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "rayface/error.hpp"
#include "read/text.hpp"

namespace rayface::read {

/// An error at a position in a text. Parsers do not count lines: whoever holds the whole text
/// catches the fault and throws `located(text)`.
class Fault : public std::runtime_error {
 public:
  Fault(const char* position, const std::string& cause)
      : std::runtime_error(cause), position_(position) {}

  [[nodiscard]] InputError located(const Text& text) const;

 private:
  const char* position_;
};

/// A word of the input, fit for a one-line message: in quotes, cut short, and printable.
[[nodiscard]] std::string quote(std::string_view word);

}  // namespace rayface::read
