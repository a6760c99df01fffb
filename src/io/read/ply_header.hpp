#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/read/binary.hpp"

namespace rayface::read::ply {

enum class Format { ascii, little_endian, big_endian };

/// What a property holds. The coordinates come first, so that their numbers are their axes.
enum class Role { x, y, z, polygon, strips, unused };

struct Property {
  std::string name;
  Scalar type{};
  /// The type of its length, if it is a list.
  std::optional<Scalar> length;
  Role role = Role::unused;
};

struct Element {
  std::string name;
  std::size_t count = 0;
  std::vector<Property> properties{};
  /// How many of the properties lead up to the last that is used.
  std::size_t needed = 0;

  [[nodiscard]] bool holds_vertices() const { return name == "vertex"; }
  [[nodiscard]] bool holds_faces() const { return needed > 0 && !holds_vertices(); }
};

/// Names are in lower case.
struct Header {
  std::optional<Format> format;
  std::vector<Element> elements;
  std::size_t vertex_count = 0;
  /// Whether a coordinate has single precision in a binary file.
  bool has_floats = false;
  /// All that follows it in the file.
  std::string_view body;
};

/// Throws ParseError, also if vertices lack a coordinate or faces their indices.
[[nodiscard]] Header read_header(std::string_view file);

}  // namespace rayface::read::ply
