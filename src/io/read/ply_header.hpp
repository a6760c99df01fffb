#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rayface::read::ply {

struct Type {
  std::string_view name, sized_name;
  std::size_t bytes;
  /// The value of so many bytes, in little-endian order.
  double (*value)(const char* bytes);
  bool is_real = false;
};

struct Property {
  /// The type of its length, if it is a list.
  std::optional<Type> length;
  Type type;
  std::string name;
  /// Whether it is a coordinate of the vertices or the indices of the faces.
  bool is_geometry = false;
  /// Which coordinate it is, if any.
  std::optional<std::size_t> axis;
};

struct Element {
  std::string name;
  std::size_t count = 0;
  std::vector<Property> properties{};
};

struct Header {
  /// `ascii`, `binary_little_endian` or `binary_big_endian`.
  std::string format;
  std::vector<Element> elements;
  /// All that follows it in the file.
  std::string_view body;
};

/// Throws Fault, also if vertices lack a coordinate or faces their indices.
[[nodiscard]] Header read_header(std::string_view file);

/// The header for the same body with its geometry alone.
[[nodiscard]] std::string header_of_geometry(const Header& header);

}  // namespace rayface::read::ply
