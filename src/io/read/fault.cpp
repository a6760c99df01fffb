#include "io/read/fault.hpp"

#include <spdlog/fmt/fmt.h>

namespace rayface::read {

InputError Fault::located(const Text& text) const {
  return InputError{fmt::format("{}: {}", text.locate(position_), what())};
}

std::string quote(std::string_view word) {
  constexpr std::size_t kShownBytes = 32;
  std::string shown;
  for (const char c : word.substr(0, kShownBytes)) {
    const bool printable = c >= ' ' && c <= '~';
    shown +=
        printable ? std::string(1, c) : fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
  }
  return fmt::format("'{}{}'", shown, word.size() > kShownBytes ? "..." : "");
}

}  // namespace rayface::read
