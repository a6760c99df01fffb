#include "io/read/ply_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/read/numbers.hpp"

namespace rayface::read::ply {
namespace {

/// Both names of each Scalar, in its order.
constexpr std::array<std::string_view, 20> kTypeNames{
    "char",   "int8",   "uchar", "uint8",   "short",  "int16",  "ushort",
    "uint16", "int",    "int32", "uint",    "uint32", "long",   "int64",
    "ulong",  "uint64", "float", "float32", "double", "float64"};

std::optional<Scalar> find_type(std::string_view name) {
  const auto* const found = std::ranges::find(kTypeNames, name);
  if (found == kTypeNames.end()) return std::nullopt;
  return static_cast<Scalar>((found - kTypeNames.begin()) / 2);
}

Property read_property(std::string_view words, const char* position) {
  const auto type_of = [&](std::string_view name) {
    if (const std::optional<Scalar> type = find_type(name)) return *type;
    throw ParseError(position, quote(name) + " is not a PLY type");
  };
  const std::string_view first = take_word(words);
  Property property;
  if (first == "list") property.length = type_of(take_word(words));
  property.type = type_of(property.length ? take_word(words) : first);
  if (property.length && is_real(*property.length)) {
    throw ParseError(position, "the length of a list must be a whole number");
  }
  property.name = take_word(words);
  if (property.name.empty()) throw ParseError(position, "the property has no name");
  return property;
}

Format format_named(std::string_view name, const char* position) {
  if (name == "ascii") return Format::ascii;
  if (name == "binary_little_endian") return Format::little_endian;
  if (name == "binary_big_endian") return Format::big_endian;
  throw ParseError(position, quote(name) + " is not a PLY format");
}

/// Old exporters write remarks without `comment`, so all that declares nothing is passed over.
void add_line(std::string_view keyword, std::string_view rest, const char* position,
              Header& header) {
  std::string_view words = rest;
  const std::string_view first = take_word(words);
  if (keyword == "format" && !header.format) {
    header.format = format_named(first, position);
  } else if (keyword == "element") {
    header.elements.push_back({std::string(first), take_number<std::uint32_t>(words, position)});
  } else if (keyword == "property" && !header.elements.empty()) {
    header.elements.back().properties.push_back(read_property(rest, position));
  } else if (keyword != "comment" && keyword != "obj_info" && find_type(first)) {
    // A misspelt property would shift all the values after it.
    throw ParseError(position, quote(keyword) + " is out of place in a PLY header");
  }
}

Header read_lines(std::string_view unread) {
  const char* const start = unread.data();
  if (!is_keyword(take_token(unread), "ply")) {
    throw ParseError(start, "a PLY file starts with 'ply'");
  }
  Header header;
  while (!unread.empty()) {
    const char* const position = unread.data();
    const std::string line = lower_case(cut_line(unread));
    std::string_view words = line;
    const std::string_view keyword = take_word(words);
    if (keyword == "end_header") {
      header.body = unread;
      return header;
    }
    add_line(keyword, words, position, header);
  }
  throw ParseError(unread.data(), "the file ends before 'end_header'");
}

void assign_roles(Element& element, Header& header, const char* position) {
  const auto assign = [&](Role role, std::string_view what, const auto& is_wanted) {
    const auto found = std::ranges::find_if(element.properties, is_wanted);
    if (found == element.properties.end()) {
      throw ParseError(position, fmt::format("the element '{}' has no {}", element.name, what));
    }
    found->role = role;
    element.needed = std::max<std::size_t>(element.needed, found - element.properties.begin() + 1);
    header.has_floats |= found->type == Scalar::float32 && header.format != Format::ascii;
  };
  if (element.holds_vertices()) {
    header.vertex_count = element.count;
    for (int axis = 0; const std::string_view name : {"x", "y", "z"}) {
      assign(static_cast<Role>(axis++), name,
             [&](const Property& it) { return it.name == name && !it.length; });
    }
  } else if (element.name == "face" || element.name == "tristrips") {
    assign(element.name == "face" ? Role::polygon : Role::strips, "list of vertex indices",
           [](const Property& it) {
             return (it.name == "vertex_indices" || it.name == "vertex_index") && it.length &&
                    !is_real(it.type);
           });
  }
}

}  // namespace

Header read_header(std::string_view file) {
  Header header = read_lines(file);
  if (!header.format) throw ParseError(file.data(), "the header names no format");
  std::erase_if(header.elements,
                [](const Element& it) { return it.properties.empty() && it.count == 0; });
  std::set<std::string> names;
  for (Element& element : header.elements) {
    if (!names.insert(element.name).second || element.properties.empty()) {
      throw ParseError(file.data(), fmt::format("the element {} is declared twice, or empty",
                                                quote(element.name)));
    }
    if (element.count > 0 || element.name == "face") assign_roles(element, header, file.data());
  }
  return header;
}

}  // namespace rayface::read::ply
