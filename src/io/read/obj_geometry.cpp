#include "io/read/obj_geometry.hpp"

#include <spdlog/fmt/fmt.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cstdint>
#include <istream>
#include <span>
#include <streambuf>
#include <string>
#include <type_traits>

#include "io/read/fault.hpp"
#include "io/read/numbers.hpp"
#include "io/read/records.hpp"

namespace rayface::read {
namespace {

static_assert(std::is_same_v<tinyobj::real_t, double>, "link tinyobjloader's double build");

/// Leaves out each `/vt/vn`, which would take tinyobjloader longer than all the rest.
char* copy_without_attributes(std::string_view numbers, char* to) {
  if (numbers.find('/') == std::string_view::npos) return to + numbers.copy(to, numbers.size());
  bool is_kept = true;
  for (const char c : numbers) {
    is_kept = c != '/' && (is_kept || is_blank(c));
    *to = c;
    to += is_kept ? 1 : 0;
  }
  return to;
}

/// Hands tinyobjloader the `v` and `f` records of a part, as plain lines. It gets one at a time, so
/// its callbacks can tell which record they are called for.
class GeometryLines : public std::streambuf {
 public:
  explicit GeometryLines(std::string_view part) : reader_(part) {}

  [[nodiscard]] const char* position() const { return reader_.record().position; }

 private:
  int_type underflow() override {
    while (reader_.advance()) {
      const Record& record = reader_.record();
      if (record.keyword != "v" && record.keyword != "f") continue;
      const std::string_view numbers = record.numbers();
      line_.resize(std::max(line_.size(), numbers.size() + 2));
      line_.front() = record.keyword.front();
      char* const end = copy_without_attributes(numbers, &line_[1]);
      *end = '\n';
      setg(line_.data(), line_.data(), end + 1);
      return traits_type::to_int_type(line_.front());
    }
    return traits_type::eof();
  }

  RecordReader reader_;
  std::string line_;
};

/// Stores what tinyobjloader reports.
class GeometryWriter {
 public:
  GeometryWriter(const GeometryLines& lines, const Extent& start, Mesh& mesh)
      : lines_(lines), next_(start), mesh_(mesh) {}

  void add_vertex(const Point& point) {
    if (!is_finite(point)) throw Fault(lines_.position(), "a coordinate is out of range");
    mesh_.vertices[next_.vertices++] = point;
  }

  void add_face(std::span<const tinyobj::index_t> corners) {
    for (std::size_t i = 0; i < stored_corners(corners.size()); ++i) {
      const int index = corners[std::min(i, corners.size() - 1)].vertex_index;
      mesh_.corners[next_.corners++] = resolve(index);
    }
    mesh_.face_starts[++next_.faces] = static_cast<std::uint32_t>(next_.corners);
  }

 private:
  /// A positive index counts from the file's first vertex, a negative one back from the latest.
  [[nodiscard]] std::uint32_t resolve(std::int64_t index) const {
    const std::int64_t vertex =
        index < 0 ? static_cast<std::int64_t>(next_.vertices) + index : index - 1;
    if (vertex < 0 || vertex >= std::ssize(mesh_.vertices)) refuse(index);
    return static_cast<std::uint32_t>(vertex);
  }

  [[noreturn]] void refuse(std::int64_t index) const {
    std::string reason = "indices start at 1";
    if (index > 0) reason = fmt::format("the file has {} vertices", mesh_.vertices.size());
    if (index < 0) reason = fmt::format("{} vertices come before this face", next_.vertices);
    throw Fault(lines_.position(),
                fmt::format("the vertex index {} is out of range: {}", index, reason));
  }

  const GeometryLines& lines_;
  Extent next_;
  Mesh& mesh_;
};

}  // namespace

void read_obj_geometry(std::string_view part, const Extent& start, Mesh& mesh) {
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* writer, double x, double y, double z, double /*weight*/) {
    static_cast<GeometryWriter*>(writer)->add_vertex({x, y, z});
  };
  callbacks.index_cb = [](void* writer, tinyobj::index_t* corners, int count) {
    static_cast<GeometryWriter*>(writer)->add_face({corners, static_cast<std::size_t>(count)});
  };

  GeometryLines lines(part);
  GeometryWriter writer(lines, start, mesh);
  std::istream stream(&lines);
  stream.exceptions(std::ios::badbit);  // Or the stream would turn an exception into an early end.
  tinyobj::LoadObjWithCallback(stream, callbacks, &writer);
}

}  // namespace rayface::read
