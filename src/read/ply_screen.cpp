#include "read/ply_screen.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <set>
#include <vector>

#include "read/fault.hpp"
#include "read/records.hpp"
#include "read/text.hpp"

namespace rayface::read {
namespace {

struct Type {
  std::string_view name, sized_name;
  std::size_t bytes;
  bool is_real = false;
};

constexpr std::array<Type, 8> kTypes = {{{"char", "int8", 1},
                                         {"uchar", "uint8", 1},
                                         {"short", "int16", 2},
                                         {"ushort", "uint16", 2},
                                         {"int", "int32", 4},
                                         {"uint", "uint32", 4},
                                         {"float", "float32", 4, true},
                                         {"double", "float64", 8, true}}};

struct Property {
  /// The type of its length, if it is a list.
  std::optional<Type> length;
  Type value;
  std::string name;
  /// Whether it goes into the copy.
  bool is_kept = false;
};

struct Element {
  std::string name;
  std::size_t count = 0;
  std::vector<Property> properties{};
};

struct Header {
  std::string format;
  std::vector<Element> elements;
  std::string_view body;
};

template <typename Number>
Number take_number(std::string_view& words, const Record& record) {
  const std::string_view word = take_word(words);
  if (word.empty()) throw Fault(record.position, "a value is missing");
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) {
    throw Fault(record.position, fmt::format("{} is not a valid number here", quote(word)));
  }
  return value;
}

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
  property.value = find_type(property.length ? take_word(words) : first, record);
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

Header read_header(std::string_view file) {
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

/// Marks the coordinates of the vertices and the indices of the faces for the copy.
void choose_properties(Element& element, const char* position) {
  const auto keep = [&](std::string_view what, const auto& is_wanted) {
    const auto found =
        std::find_if(element.properties.begin(), element.properties.end(), is_wanted);
    if (found == element.properties.end()) {
      throw Fault(position, fmt::format("the element {} has no {}", quote(element.name), what));
    }
    found->is_kept = true;
  };
  if (element.count == 0) return;
  if (element.properties.empty()) throw Fault(position, "an element has no properties");
  if (element.name == "vertex") {
    for (const std::string_view axis : {"x", "y", "z"}) {
      keep(axis, [&](const Property& it) { return it.name == axis && !it.length; });
    }
  } else if (element.name == "face") {
    keep("list of vertex indices", [](const Property& it) {
      return (it.name == "vertex_indices" || it.name == "vertex_index") && it.length &&
             !it.value.is_real;
    });
  }
}

std::string header_of_copy(const Header& header) {
  std::string copy = fmt::format("ply\nformat {} 1.0\n", header.format);
  for (const Element& element : header.elements) {
    std::string kept;
    for (const Property& property : element.properties) {
      if (!property.is_kept) continue;
      const std::string list =
          property.length ? fmt::format("list {} ", property.length->name) : "";
      kept += fmt::format("property {}{} {}\n", list, property.value.name, property.name);
    }
    if (!kept.empty()) copy += fmt::format("element {} {}\n{}", element.name, element.count, kept);
  }
  // Assimp drops a byte 10 that follows the header. With CRLF, that byte is not one of the body's.
  return copy + "end_header\r\n";
}

void copy_ascii_line(const Record& record, const Element& element, std::string& copy) {
  const std::string line = fmt::format("{}{}", record.keyword, record.rest);
  const std::size_t size_before = copy.size();
  std::string_view words = line;
  for (const Property& property : element.properties) {
    const char* const start = words.data();
    for (auto left = property.length ? take_number<unsigned>(words, record) : 1; left > 0; --left) {
      if (property.value.is_real) {
        take_number<double>(words, record);
      } else {
        take_number<long>(words, record);
      }
    }
    if (property.is_kept) copy.append(start, words.data());
  }
  if (!take_word(words).empty()) throw Fault(record.position, "the line has too many values");
  if (copy.size() > size_before) copy += '\n';
}

void copy_ascii_body(const Header& header, std::string& copy) {
  RecordReader reader(header.body);
  for (const Element& element : header.elements) {
    for (std::size_t i = 0; i < element.count; ++i) {
      if (!reader.advance()) {
        throw Fault(header.body.data() + header.body.size(),
                    "the file is shorter than its header says");
      }
      copy_ascii_line(reader.record(), element, copy);
    }
  }
  if (reader.advance())
    throw Fault(reader.record().position, "the file is longer than its header says");
}

void copy_binary_body(const Header& header, std::string& copy) {
  std::string_view unread = header.body;
  const auto take_bytes = [&](std::size_t count, std::size_t size) {
    if (count > unread.size() / size) {
      throw Fault(header.body.data(), "the binary data is shorter than the header says");
    }
    const std::string_view bytes = unread.substr(0, count * size);
    unread.remove_prefix(bytes.size());
    return bytes;
  };
  const auto take_length = [&](const Type& type) {
    std::string bytes(take_bytes(1, type.bytes));
    if (header.format == "binary_little_endian") std::reverse(bytes.begin(), bytes.end());
    std::size_t length = 0;
    for (const char byte : bytes) length = length << 8 | static_cast<unsigned char>(byte);
    return length;
  };
  for (const Element& element : header.elements) {
    for (std::size_t i = 0; i < element.count; ++i) {
      for (const Property& property : element.properties) {
        const char* const start = unread.data();
        take_bytes(property.length ? take_length(*property.length) : 1, property.value.bytes);
        if (property.is_kept) copy.append(start, unread.data());
      }
    }
  }
}

std::string screen(std::string_view file) {
  Header header = read_header(file);
  std::set<std::string> names;
  for (Element& element : header.elements) {
    if (!names.insert(element.name).second) {
      throw Fault(file.data(),
                  fmt::format("the element {} is declared twice", quote(element.name)));
    }
    choose_properties(element, file.data());
  }
  std::string copy = header_of_copy(header);
  if (header.format == "ascii") {
    copy_ascii_body(header, copy);
  } else if (header.format == "binary_little_endian" || header.format == "binary_big_endian") {
    copy_binary_body(header, copy);
  } else {
    throw Fault(file.data(), fmt::format("{} is not a PLY format", quote(header.format)));
  }
  return copy;
}

}  // namespace

std::string screen_ply(const Text& file) {
  return locating_faults(file, [&] { return screen(file.view()); });
}

}  // namespace rayface::read
