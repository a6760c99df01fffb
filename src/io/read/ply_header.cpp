#include "io/read/ply_header.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <set>

#include "io/read/fault.hpp"
#include "io/read/numbers.hpp"
#include "io/read/records.hpp"

namespace rayface::read::ply {
namespace {

template <typename Number>
constexpr Type type_of(std::string_view name, std::string_view sized_name) {
  const auto value = [](const char* bytes) {
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    return static_cast<double>(number);
  };
  return {name, sized_name, sizeof(Number), value, std::is_floating_point_v<Number>};
}

constexpr std::array kTypes = {
    type_of<std::int8_t>("char", "int8"),    type_of<std::uint8_t>("uchar", "uint8"),
    type_of<std::int16_t>("short", "int16"), type_of<std::uint16_t>("ushort", "uint16"),
    type_of<std::int32_t>("int", "int32"),   type_of<std::uint32_t>("uint", "uint32"),
    type_of<float>("float", "float32"),      type_of<double>("double", "float64")};

Type find_type(std::string_view name, const Record& record) {
  for (const Type& type : kTypes) {
    if (name == type.name || name == type.sized_name) return type;
  }
  throw Fault(record.position, fmt::format("{} is not a PLY type", quote(name)));
}

Property read_property(const Record& record) {
  std::string_view words = record.rest;
  const std::string_view first = take_word(words);
  Property property{};
  if (first == "list") property.length = find_type(take_word(words), record);
  property.type = find_type(property.length ? take_word(words) : first, record);
  if (property.length && property.length->is_real) {
    throw Fault(record.position, "the length of a list must be a whole number");
  }
  property.name = take_word(words);
  if (property.name.empty()) throw Fault(record.position, "the property has no name");
  return property;
}

void add_header_record(const Record& record, Header& header) {
  if (record.keyword == "comment" || record.keyword == "obj_info") return;
  std::string_view words = record.rest;
  const std::string_view first = take_word(words);
  if (record.keyword == "format" && header.format.empty()) {
    header.format = first;
  } else if (record.keyword == "element" && first == "tristrips") {
    throw Fault(record.position, "triangle strips cannot be read; export the model with faces");
  } else if (record.keyword == "element" && !header.format.empty()) {
    header.elements.push_back(
        {.name = std::string(first), .count = take_number<unsigned>(words, record)});
  } else if (record.keyword == "property" && !header.elements.empty()) {
    header.elements.back().properties.push_back(read_property(record));
  } else {
    throw Fault(record.position,
                fmt::format("{} is out of place in a PLY header", quote(record.keyword)));
  }
}

Header read_records(std::string_view file) {
  RecordReader reader(file);
  if (!reader.advance() || reader.record().keyword != "ply") {
    throw Fault(file.data(), "a PLY file starts with 'ply'");
  }
  Header header;
  while (reader.advance()) {
    if (reader.record().keyword == "end_header") {
      header.body = reader.unread();
      return header;
    }
    add_header_record(reader.record(), header);
  }
  throw Fault(reader.record().position, "the file ends before 'end_header'");
}

Property& mark_as_geometry(Element& element, std::string_view what, const char* position,
                           const auto& is_wanted) {
  const auto found = std::ranges::find_if(element.properties, is_wanted);
  if (found == element.properties.end()) {
    throw Fault(position, fmt::format("the element {} has no {}", quote(element.name), what));
  }
  found->is_geometry = true;
  return *found;
}

void find_geometry(Element& element, const char* position) {
  if (element.count == 0) return;
  if (element.properties.empty()) throw Fault(position, "an element has no properties");
  if (element.name == "vertex") {
    for (std::size_t axis = 0; const std::string_view name : {"x", "y", "z"}) {
      const auto is_it = [&](const Property& it) { return it.name == name && !it.length; };
      mark_as_geometry(element, name, position, is_it).axis = axis++;
    }
  } else if (element.name == "face") {
    mark_as_geometry(element, "list of vertex indices", position, [](const Property& it) {
      return (it.name == "vertex_indices" || it.name == "vertex_index") && it.length &&
             !it.type.is_real;
    });
  }
}

}  // namespace

Header read_header(std::string_view file) {
  Header header = read_records(file);
  if (header.format != "ascii" && header.format != "binary_little_endian" &&
      header.format != "binary_big_endian") {
    throw Fault(file.data(), fmt::format("{} is not a PLY format", quote(header.format)));
  }
  std::set<std::string> names;
  for (Element& element : header.elements) {
    if (!names.insert(element.name).second) {
      throw Fault(file.data(),
                  fmt::format("the element {} is declared twice", quote(element.name)));
    }
    find_geometry(element, file.data());
  }
  return header;
}

std::string header_of_geometry(const Header& header) {
  std::string copy = fmt::format("ply\nformat {} 1.0\n", header.format);
  for (const Element& element : header.elements) {
    std::string kept;
    for (const Property& property : element.properties) {
      if (!property.is_geometry) continue;
      const std::string list =
          property.length ? fmt::format("list {} ", property.length->name) : "";
      kept += fmt::format("property {}{} {}\n", list, property.type.name, property.name);
    }
    if (!kept.empty()) copy += fmt::format("element {} {}\n{}", element.name, element.count, kept);
  }
  // Assimp drops a byte 10 that follows the header. With CRLF, that byte is not one of the body's.
  return copy + "end_header\r\n";
}

}  // namespace rayface::read::ply
