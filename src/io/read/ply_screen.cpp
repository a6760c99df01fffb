#include "io/read/ply_screen.hpp"

#include <algorithm>
#include <array>

#include "io/read/fault.hpp"
#include "io/read/numbers.hpp"
#include "io/read/ply_header.hpp"
#include "io/read/records.hpp"

namespace rayface::read {
namespace {

using ply::Element;
using ply::Header;
using ply::Property;

/// Whether an element has coordinates that single precision may not hold.
bool has_fine_coordinates(const Header& header, const Element& element) {
  return std::ranges::any_of(element.properties, [&](const Property& property) {
    return property.axis && (header.format == "ascii" || property.type.name != "float");
  });
}

/// The items of a text, a line each.
class TextItems {
 public:
  explicit TextItems(std::string_view body) : reader_(body), end_(body.data() + body.size()) {}

  /// Appends the geometry of the next item to `copy`, and returns its coordinates, if it has any.
  Point take(const Element& element, std::string& copy) {
    if (!reader_.advance()) throw Fault(end_, "the file is shorter than its header says");
    const Record& record = reader_.record();
    const std::size_t size_before = copy.size();
    std::string_view words(record.keyword.data(), record.rest.data() + record.rest.size());
    Point point{};
    for (const Property& property : element.properties) {
      const char* const start = words.data();
      for (auto left = property.length ? take_number<unsigned>(words, record) : 1; left > 0;
           --left) {
        const double value = property.type.is_real ? take_number<double>(words, record)
                                                   : take_number<long>(words, record);
        if (property.axis) point[*property.axis] = value;
      }
      if (property.is_geometry) copy.append(start, words.data() - start);
    }
    if (!take_word(words).empty()) throw Fault(record.position, "the line has too many values");
    if (copy.size() > size_before) copy += '\n';
    return point;
  }

  void finish() {
    if (!reader_.advance()) return;
    throw Fault(reader_.record().position, "the file is longer than its header says");
  }

 private:
  RecordReader reader_;
  const char* end_;
};

/// The same for binary items.
class BinaryItems {
 public:
  explicit BinaryItems(const Header& header)
      : start_(header.body.data()),
        unread_(header.body),
        is_big_endian_(header.format == "binary_big_endian") {}

  Point take(const Element& element, std::string& copy) {
    Point point{};
    for (const Property& property : element.properties) {
      const char* const start = unread_.data();
      const double length =
          property.length ? value_of(*property.length, skip(*property.length, 1)) : 1;
      const char* const values = skip(property.type, length);
      if (property.axis) point[*property.axis] = value_of(property.type, values);
      if (property.is_geometry) copy.append(start, unread_.data() - start);
    }
    return point;
  }

  /// Some exporters add a line end or padding.
  static void finish() {}

 private:
  /// Returns where the values start.
  const char* skip(const ply::Type& type, double count) {
    if (count < 0 || count * type.bytes > unread_.size()) {
      throw Fault(start_, "the binary data is shorter than the header says");
    }
    const char* const values = unread_.data();
    unread_.remove_prefix(static_cast<std::size_t>(count) * type.bytes);
    return values;
  }

  [[nodiscard]] double value_of(const ply::Type& type, const char* bytes) const {
    if (!is_big_endian_) return type.value(bytes);
    std::array<char, sizeof(double)> turned{};
    std::reverse_copy(bytes, bytes + type.bytes, turned.begin());
    return type.value(turned.data());
  }

  const char* start_;
  std::string_view unread_;
  bool is_big_endian_;
};

template <class Items>
ScreenedPly screen(const Header& header, Items items) {
  ScreenedPly screened{.copy = header_of_geometry(header), .vertices = {}};
  screened.copy.reserve(screened.copy.size() + header.body.size());
  for (const Element& element : header.elements) {
    const bool is_fine = has_fine_coordinates(header, element);
    for (std::size_t i = 0; i < element.count; ++i) {
      const Point point = items.take(element, screened.copy);
      if (is_fine) screened.vertices.push_back(point);
    }
  }
  items.finish();
  return screened;
}

}  // namespace

ScreenedPly screen_ply(const Text& file) {
  return locating_faults(file, [&] {
    const Header header = ply::read_header(file.view());
    return header.format == "ascii" ? screen(header, TextItems(header.body))
                                    : screen(header, BinaryItems(header));
  });
}

}  // namespace rayface::read
