#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "io/read/text.hpp"
#include "rayface/error.hpp"

namespace rayface::read {

/// An error at a position in a text. Parsers do not count lines: see `locating_faults`.
class Fault : public std::runtime_error {
 public:
  Fault(const char* position, const std::string& cause)
      : std::runtime_error(cause), position_(position) {}

  [[nodiscard]] InputError located(const Text& text) const;

 private:
  const char* position_;
};

/// Returns `parse()`, and turns a Fault in `text` into an InputError.
template <typename Parse>
auto locating_faults(const Text& text, const Parse& parse) {
  try {
    return parse();
  } catch (const Fault& fault) {
    throw fault.located(text);
  }
}

/// A word of the input, fit for a one-line message: in quotes, cut short, and printable.
[[nodiscard]] std::string quote(std::string_view word);

}  // namespace rayface::read
