#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string>

namespace rayface::solve {

/// Why nothing leaves a surface, for a message.
inline constexpr const char* kWhollyBuried =
    "wholly buried under another layer, against another face or inside a solid";

/// The first few names for a message: "'a', 'b', 'c' and 4 more".
[[nodiscard]] inline std::string listing(std::span<const std::string> names) {
  constexpr std::size_t kMostNamed = 8;
  const auto named = names.first(std::min(names.size(), kMostNamed));
  const std::size_t more = names.size() - named.size();
  return fmt::format("'{}'{}", fmt::join(named, "', '"),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace rayface::solve
