// Two parallel passes: the first checks and counts, so that the second can write each vertex and
// face straight to its place in the mesh. Nothing is copied or merged afterwards.

#include "io/read/obj.hpp"

#include <spdlog/fmt/fmt.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <istream>
#include <optional>
#include <span>
#include <streambuf>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "backend/logger.hpp"
#include "io/read/mesh_builder.hpp"
#include "io/read/numbers.hpp"
#include "io/read/records.hpp"
#include "io/read/text.hpp"

namespace rayface::read {
namespace {

/// All that one chunk of an OBJ file holds, except for its coordinates and indices.
struct ChunkScan {
  MeshSize size;
  /// Their faces are numbered from the start of the chunk.
  std::vector<LabelRun> objects, groups, materials;
  /// The arguments of its `mtllib` records.
  std::vector<std::string> libraries;
  /// Its first record of an unknown kind, which is worth a warning.
  std::optional<ParseError> unknown_record;
};

using namespace std::string_view_literals;

/// Records that add no area: shading, points, lines, curves, and what sets up a free-form surface.
constexpr std::array kWithoutArea = {
    "vt"sv,     "vn"sv,         "s"sv,        "l"sv,     "p"sv,        "vp"sv,       "vc"sv,
    "cstype"sv, "deg"sv,        "bmat"sv,     "step"sv,  "curv"sv,     "curv2"sv,    "parm"sv,
    "trim"sv,   "hole"sv,       "scrv"sv,     "sp"sv,    "end"sv,      "con"sv,      "mg"sv,
    "bevel"sv,  "lod"sv,        "ctech"sv,    "stech"sv, "c_interp"sv, "d_interp"sv, "maplib"sv,
    "usemap"sv, "shadow_obj"sv, "trace_obj"sv};
constexpr std::array kFreeFormSurfaces = {"surf"sv, "bsp"sv, "bzp"sv, "cdp"sv};

template <typename Keywords>
bool is_among(std::string_view keyword, const Keywords& keywords) {
  return std::find(keywords.begin(), keywords.end(), keyword) != keywords.end();
}

/// Exporters add records of their own, but `Vw`, `v1.5` or binary data mean a damaged file.
bool could_be_an_extension(std::string_view keyword) {
  return std::all_of(keyword.begin(), keyword.end(),
                     [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; });
}

void check_vertex(const Record& record) {
  // A weight, a colour or more may follow the coordinates.
  const std::size_t count = count_decimals(record, 3);
  if (count < 3) {
    throw ParseError(record.position,
                     fmt::format("a vertex needs 3 coordinates, but has {}", count));
  }
}

void add_face(const Record& record, MeshSize& size) {
  const std::size_t corners = count_corners(record);
  check_face_size(corners, record.position);
  size.faces += 1;
  size.corners += stored_corners(corners);
}

void pass_over(const Record& record, ChunkScan& scan) {
  if (is_among(record.keyword, kWithoutArea)) return;
  if (is_among(record.keyword, kFreeFormSurfaces)) {
    throw ParseError(
        record.position,
        "free-form (NURBS) surfaces cannot be read; export the model as a polygon mesh");
  }
  if (record.keyword.find('\0') != std::string_view::npos) {
    throw ParseError(record.position, kNotText);
  }
  if (!could_be_an_extension(record.spelling)) {
    throw ParseError(record.position,
                     fmt::format("{} is not an OBJ record", quote(record.spelling)));
  }
  if (!scan.unknown_record) {
    scan.unknown_record.emplace(
        record.position, fmt::format("skipped the unknown record {}", quote(record.keyword)));
  }
}

void add_record(const Record& record, ChunkScan& scan) {
  const auto start_run = [&](std::vector<LabelRun>& runs) {
    runs.push_back({.first_face = scan.size.faces, .name = valid_utf8(record.name())});
  };
  if (record.keyword == "v") {
    check_vertex(record);
    scan.size.vertices += 1;
  } else if (record.keyword == "f") {
    add_face(record, scan.size);
  } else if (record.keyword == "o") {
    start_run(scan.objects);
  } else if (record.keyword == "g") {
    start_run(scan.groups);
  } else if (record.keyword == "usemtl") {
    start_run(scan.materials);
  } else if (record.keyword == "mtllib") {
    scan.libraries.emplace_back(record.name());
  } else {
    pass_over(record, scan);
  }
}

/// The first pass over a chunk: checks the form of each record and counts.
ChunkScan scan_chunk(std::string_view chunk) {
  ChunkScan scan;
  for (RecordReader reader(chunk); reader.advance();) add_record(reader.record(), scan);
  return scan;
}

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

/// Hands tinyobjloader the `v` and `f` records of a chunk, as plain lines. It gets one at a time,
/// so its callbacks can tell which record they are called for.
class GeometryLines : public std::streambuf {
 public:
  explicit GeometryLines(std::string_view chunk) : reader_(chunk) {}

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
  GeometryWriter(const GeometryLines& lines, const MeshSize& start, Mesh& mesh)
      : lines_(lines), next_(start), mesh_(mesh) {}

  void add_vertex(const Point& point) {
    if (!is_finite(point)) throw ParseError(lines_.position(), "a coordinate is out of range");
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
    throw ParseError(lines_.position(),
                     fmt::format("the vertex index {} is out of range: {}", index, reason));
  }

  const GeometryLines& lines_;
  MeshSize next_;
  Mesh& mesh_;
};

/// The second pass: writes the vertices and faces of a chunk into `mesh`, from `start` on. The mesh
/// has its final size already, so chunks can be read side by side.
void read_obj_geometry(std::string_view chunk, const MeshSize& start, Mesh& mesh) {
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* writer, double x, double y, double z, double /*weight*/) {
    static_cast<GeometryWriter*>(writer)->add_vertex({x, y, z});
  };
  callbacks.index_cb = [](void* writer, tinyobj::index_t* corners, int count) {
    static_cast<GeometryWriter*>(writer)->add_face({corners, static_cast<std::size_t>(count)});
  };

  GeometryLines lines(chunk);
  GeometryWriter writer(lines, start, mesh);
  std::istream stream(&lines);
  stream.exceptions(std::ios::badbit);  // Or the stream would turn an exception into an early end.
  tinyobj::LoadObjWithCallback(stream, callbacks, &writer);
}

/// The first pass over all chunks.
struct FileScan {
  std::vector<ChunkScan> chunks;
  /// Where each chunk starts in the mesh, followed by the size of the whole.
  std::vector<MeshSize> starts{MeshSize{}};
};

struct LabelKind {
  std::vector<LabelRun> ChunkScan::*runs;
  Labels Mesh::*labels;
};

constexpr std::array<LabelKind, 3> kLabelKinds{{{&ChunkScan::objects, &Mesh::objects},
                                                {&ChunkScan::groups, &Mesh::groups},
                                                {&ChunkScan::materials, &Mesh::materials}}};

FileScan scan_chunks(const std::vector<std::string_view>& chunks) {
  FileScan scan{.chunks = std::vector<ChunkScan>(chunks.size())};
  for_each_chunk(chunks.size(), [&](std::size_t i) { scan.chunks[i] = scan_chunk(chunks[i]); });
  for (const ChunkScan& chunk : scan.chunks) {
    const MeshSize start = scan.starts.back();
    scan.starts.push_back({start.vertices + chunk.size.vertices, start.faces + chunk.size.faces,
                           start.corners + chunk.size.corners});
  }
  return scan;
}

void add_labels(const FileScan& scan, const LabelKind& kind, Mesh& mesh) {
  LabelBuilder builder(mesh.face_count());
  for (std::size_t i = 0; i < scan.chunks.size(); ++i) {
    for (const LabelRun& run : scan.chunks[i].*kind.runs) {
      builder.start(scan.starts[i].faces + run.first_face, run.name);
    }
  }
  mesh.*kind.labels = std::move(builder).finish(mesh.face_count());
}

void warn_of_first_unknown_record(const FileScan& scan, const Text& text) {
  const auto chunk = std::ranges::find_if(
      scan.chunks, [](const ChunkScan& each) { return each.unknown_record.has_value(); });
  if (chunk != scan.chunks.end()) logger()->warn("{}", chunk->unknown_record->located(text).what());
}

Obj read_chunks(const Text& text, const std::vector<std::string_view>& chunks) {
  const FileScan scan = scan_chunks(chunks);
  Obj obj{.mesh = allocate_mesh(text.name(), scan.starts.back()), .libraries = {}};
  // Each kind of label takes one thread long, so those start first.
  for_each_chunk(kLabelKinds.size() + chunks.size(), [&](std::size_t job) {
    if (job < kLabelKinds.size()) return add_labels(scan, kLabelKinds[job], obj.mesh);
    const std::size_t i = job - kLabelKinds.size();
    read_obj_geometry(chunks[i], scan.starts[i], obj.mesh);
  });
  for (const ChunkScan& chunk : scan.chunks) {
    obj.libraries.insert(obj.libraries.end(), chunk.libraries.begin(), chunk.libraries.end());
  }
  warn_of_first_unknown_record(scan, text);
  return obj;
}

}  // namespace

Obj read_obj(const Text& text, std::size_t chunk_bytes) {
  const auto chunks = split_between_records(text.view(), chunk_bytes);
  return with_line_numbers(text, [&] { return read_chunks(text, chunks); });
}

}  // namespace rayface::read
