#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rayface/table.hpp"

namespace rayface {

/// Reads the members of a ZIP archive in memory, on any number of threads at once.
class ZipReader {
 public:
  /// Empty unless the bytes end in a whole directory. They must outlive the reader.
  [[nodiscard]] static std::optional<ZipReader> open(std::string_view archive);

  [[nodiscard]] bool has(const std::string& member) const;
  /// The bytes of a member, aligned for any number. Empty if it is missing or damaged.
  [[nodiscard]] std::optional<Values<char>> read(const std::string& member) const;

 private:
  explicit ZipReader(std::string_view archive) : archive_(archive) {}

  std::string_view archive_;
};

}  // namespace rayface
