#pragma once

#include <optional>
#include <string_view>

#include "fuzz/require.hpp"
#include "rayface/error.hpp"

namespace rayface::test {

/// The result of `parse`, or nothing if it needs too much memory or throws an InputError, which
/// must be one line.
template <typename Parse>
auto attempt(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find_first_of("\r\n") == std::string_view::npos);
    return std::nullopt;
  } catch (const MemoryError&) {
    return std::nullopt;
  }
}

}  // namespace rayface::test
