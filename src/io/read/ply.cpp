#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "backend/host_memory.hpp"
#include "io/read/formats.hpp"
#include "io/read/limits.hpp"
#include "io/read/mesh_builder.hpp"
#include "io/read/numbers.hpp"
#include "io/read/ply_header.hpp"

namespace rayface::read {
namespace {

using ply::Element;
using ply::Header;
using ply::Property;
using ply::Role;

constexpr const char* kCutShort = "the file is shorter than its header says";

/// The values of one line of text.
class TextValues {
 public:
  explicit TextValues(const Record& line)
      : words_(line.spelling.data(), line.rest.data() + line.rest.size()),
        position_(line.position) {}

  [[nodiscard]] const char* position() const { return position_; }
  /// The next item starts on the next line, so nothing after the geometry is looked at.
  [[nodiscard]] static std::size_t properties_to_read(const Element& element) {
    return element.needed;
  }
  double coordinate(Scalar /*type*/) { return take_coordinate(words_, position_); }
  double integer(Scalar /*type*/) { return take_number<std::int64_t>(words_, position_); }
  void skip(Scalar /*type*/, std::size_t count) {
    for (; count > 0; --count) {
      if (take_word(words_).empty()) throw ParseError(position_, "a value is missing");
    }
  }

 private:
  std::string_view words_;
  const char* position_;
};

/// The values of a whole binary body.
class BinaryValues {
 public:
  explicit BinaryValues(const Header& header)
      : unread_(header.body),
        position_(header.body.data()),
        is_big_endian_(header.format == ply::Format::big_endian) {}

  [[nodiscard]] const char* position() const { return position_; }
  [[nodiscard]] static std::size_t properties_to_read(const Element& element) {
    return element.properties.size();
  }
  double coordinate(Scalar type) { return load(type, skip(type, 1), is_big_endian_); }
  double integer(Scalar type) { return coordinate(type); }
  /// Returns where the values start.
  const char* skip(Scalar type, std::size_t count) {
    if (count * size_of(type) > unread_.size()) throw ParseError(position_, kCutShort);
    const char* const values = unread_.data();
    unread_.remove_prefix(count * size_of(type));
    return values;
  }

 private:
  std::string_view unread_;
  const char* position_;
  bool is_big_endian_;
};

/// Reads items, and gathers the faces among them.
class ItemReader {
 public:
  explicit ItemReader(const Header& header) : vertex_count_(header.vertex_count) {}

  /// Returns the item's coordinates, if it has any.
  template <class Values>
  Point read(const Element& element, Values& values) {
    Point point{};
    for (const Property& it :
         std::span(element.properties.data(), Values::properties_to_read(element))) {
      if (it.role <= Role::z) {
        point[static_cast<std::size_t>(it.role)] = values.coordinate(it.type);
        continue;
      }
      const double length = it.length ? values.integer(*it.length) : 1;
      if (length < 0 || length > kMaxFileBytes) {
        throw ParseError(values.position(), fmt::format("a list cannot have {} values", length));
      }
      if (it.role == Role::unused) values.skip(it.type, length);
      if (it.role == Role::polygon) add_polygon(values, it.type, length);
      if (it.role == Role::strips) add_strips(values, it.type, length);
    }
    return point;
  }

  /// Reads an item that the header did not count, if it is a whole face.
  template <class Values>
  bool read_uncounted(const Element& element, Values& values) {
    const std::size_t faces_before = ends.size();
    const std::size_t corners_before = corners.size();
    try {
      if (element.holds_faces()) read(element, values);
    } catch (const ParseError&) {
      ends.resize(faces_before);
      corners.resize(corners_before);
    }
    uncounted += ends.size() - faces_before;
    return ends.size() > faces_before;
  }

  std::vector<std::uint32_t> corners;
  /// Where each face ends in `corners`.
  std::vector<std::uint32_t> ends;
  std::size_t uncounted = 0;

 private:
  [[nodiscard]] std::uint32_t vertex(double index, const char* position) const {
    if (index >= 0 && index < vertex_count_) return index;
    throw ParseError(position,
                     fmt::format("the vertex index {} is out of range: the file has {} vertices",
                                 index, vertex_count_));
  }

  template <class Values>
  void add_polygon(Values& values, Scalar type, std::size_t length) {
    check_face_size(length, values.position());
    for (std::size_t i = 0; i < stored_corners(length); ++i) {
      corners.push_back(i < length ? vertex(values.integer(type), values.position())
                                   : corners.back());
    }
    ends.push_back(corners.size());
  }

  /// An index of -1 starts a new strip, and a repeated one joins two.
  template <class Values>
  void add_strips(Values& values, Scalar type, std::size_t length) {
    std::array<std::uint32_t, 3> last{};
    for (std::size_t in_strip = 0; length > 0; --length) {
      const double index = values.integer(type);
      in_strip = index == -1 ? 0 : in_strip + 1;
      if (in_strip > 0) last = {last[1], last[2], vertex(index, values.position())};
      if (in_strip < 3 || last[0] == last[1] || last[1] == last[2] || last[0] == last[2]) continue;
      corners.insert(corners.end(), {last[1 - in_strip % 2], last[in_strip % 2], last[2]});
      ends.push_back(corners.size());
    }
  }

  double vertex_count_;
};

/// Joins the faces of some readers into a mesh.
Mesh assemble(const Text& file, std::vector<Point> vertices, std::span<const ItemReader> readers) {
  MeshSize size{.vertices = vertices.size()};
  std::size_t uncounted = 0;
  for (const ItemReader& reader : readers) {
    size.faces += reader.ends.size();
    size.corners += reader.corners.size();
    uncounted += reader.uncounted;
  }
  check_size(file.name(), size);
  if (uncounted > 0)
    warn(file.name(), fmt::format("read {} faces more than the header says", uncounted));

  Mesh mesh = allocate_mesh(file.name(), {0, size.faces, size.corners});
  mesh.vertices = std::move(vertices);
  for (MeshSize next; const ItemReader& reader : readers) {
    std::ranges::copy(reader.corners, mesh.corners.data() + next.corners);
    for (const std::uint32_t end : reader.ends) mesh.face_starts[++next.faces] = next.corners + end;
    next.corners += reader.corners.size();
  }
  return mesh;
}

/// Each value takes a byte at least, which bounds what a false count can allocate.
std::vector<Point> allocate_vertices(const Text& file, const Header& header) {
  if (3 * header.vertex_count > header.body.size()) throw ParseError(file.view().end(), kCutShort);
  require_memory_for(file.name(), header.vertex_count * sizeof(Point));
  return vector_paged_in<Point>(header.vertex_count);
}

Mesh read_binary(const Text& file, const Header& header) {
  std::vector<Point> vertices = allocate_vertices(file, header);
  BinaryValues values(header);
  ItemReader reader(header);
  for (const Element& element : header.elements) {
    if (element.holds_faces() && reader.ends.empty()) {
      const std::size_t likely = std::min(element.count, header.body.size() / 4);
      reserve_paged_in(reader.corners, 3 * likely);
      reserve_paged_in(reader.ends, likely);
    }
    const bool holds_vertices = element.holds_vertices();
    for (std::size_t i = 0; i < element.count; ++i) {
      const Point point = reader.read(element, values);
      if (holds_vertices) vertices[i] = point;
    }
  }
  while (reader.read_uncounted(header.elements.back(), values)) continue;

  Mesh mesh = assemble(file, std::move(vertices), {&reader, 1});
  const double reach = finite_reach(file.name(), mesh, 0, mesh.vertices.size());
  if (header.has_floats) warn_if_rounded(file.name(), mesh, reach);
  return mesh;
}

/// Reads a chunk whose first line is item number `item` of the whole body.
ItemReader read_lines(std::string_view chunk, std::size_t item, const Header& header,
                      std::vector<Point>& vertices) {
  ItemReader reader(header);
  auto element = header.elements.begin();
  for (RecordReader lines(chunk); lines.advance(); ++item) {
    for (; element != header.elements.end() && item >= element->count; ++element) {
      item -= element->count;
    }
    TextValues values(lines.record());
    if (element == header.elements.end()) {
      reader.read_uncounted(header.elements.back(), values);
    } else if (const Point point = reader.read(*element, values); element->holds_vertices()) {
      vertices[item] = point;
    }
  }
  return reader;
}

/// Counts the lines first, so that each chunk knows which items it holds.
Mesh read_text(const Text& file, const Header& header, std::size_t chunk_bytes) {
  const std::vector<std::string_view> chunks = split_between_records(header.body, chunk_bytes);
  std::vector<std::size_t> first_items(chunks.size() + 1);
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    std::size_t count = 0;
    for (RecordReader lines(chunks[i]); lines.advance();) ++count;
    first_items[i + 1] = count;
  });
  std::partial_sum(first_items.begin(), first_items.end(), first_items.begin());
  std::size_t declared = 0;
  for (const Element& element : header.elements) declared += element.count;
  if (first_items.back() < declared) throw ParseError(file.view().end(), kCutShort);

  std::vector<Point> vertices = allocate_vertices(file, header);
  std::vector<ItemReader> readers(chunks.size(), ItemReader(header));
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    readers[i] = read_lines(chunks[i], first_items[i], header, vertices);
  });
  return assemble(file, std::move(vertices), readers);
}

}  // namespace

Mesh read_ply(const Text& file, std::size_t chunk_bytes) {
  return with_line_numbers(file, [&] {
    const Header header = ply::read_header(file.view());
    if (header.elements.empty()) check_size(file.name(), {});
    return header.format == ply::Format::ascii ? read_text(file, header, chunk_bytes)
                                               : read_binary(file, header);
  });
}

}  // namespace rayface::read
