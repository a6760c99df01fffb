// Blender reads colours and attributes from vertices alone, and no face of more than 255 corners.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "backend/threads.hpp"
#include "io/write/npy.hpp"
#include "io/write/text.hpp"
#include "mesh/polygon/triangulate.hpp"
#include "picture/fields.hpp"
#include "picture/paint.hpp"
#include "picture/sample.hpp"

namespace rayface {
namespace {

using namespace picture;

constexpr std::size_t kMostCorners = 255;

template <typename T>
void append_bytes(std::string& bytes, const T& value) {
  bytes += bytes_of(std::span(&value, 1));
}

/// A column as a property of vertices.
struct Property {
  template <typename Number>
  Property(std::string column, std::span<const Number> numbers) : name(std::move(column)) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter <= ' ' || letter > '~'; }, '_');
    if constexpr (std::is_floating_point_v<Number>) {
      store_as<float>("float", numbers);
    } else if (std::ranges::all_of(numbers, std::in_range<std::uint32_t, Number>)) {
      store_as<std::uint32_t>("uint", numbers);
    } else {
      store_as<double>("double", numbers);  // PLY has no wider integers.
    }
  }

  template <typename Stored>
  void store_as(const char* ply_type, auto numbers) {
    type = ply_type;
    append = [numbers](std::string& bytes, std::size_t face) {
      append_bytes(bytes, static_cast<Stored>(numbers[face]));
    };
  }

  std::string name, type;
  std::function<void(std::string& bytes, std::size_t face)> append;
};

/// A comment for each name, in JSON, since the header is ASCII.
std::string name_comments(const Table& fields) {
  std::string comments;
  for (const Column& column : fields.columns()) {
    const auto* text = std::get_if<Text>(&column.cells);
    for (std::size_t i = 0; text && i < text->names.size(); ++i) {
      const nlohmann::json entry{column.name, i, text->names[i]};
      append_all(comments, "comment ",
                 entry.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace), '\n');
    }
  }
  return comments;
}

/// The mesh with a vertex for each corner. Faces of too many corners are cut into triangles.
class LooseFaces {
 public:
  explicit LooseFaces(const Mesh& mesh) : mesh_(&mesh), count_(mesh.face_count()) {
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
      if (mesh.face(face).size() > kMostCorners) count_ += mesh.face(face).size() - 3;
    }
    if (count_ > mesh.face_count()) triangles_ = triangulate(mesh, false);
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  void append(std::string& bytes, std::size_t face) const {
    const std::uint32_t first = mesh_->face_starts[face];
    const std::span<const std::uint32_t> corners = mesh_->face(face);
    if (corners.size() <= kMostCorners) {
      bytes += static_cast<char>(corners.size());
      for (std::uint32_t i = 0; i < corners.size(); ++i) append_bytes(bytes, first + i);
      return;
    }
    std::unordered_map<std::uint32_t, std::uint32_t> own_vertex;
    for (std::uint32_t i = 0; i < corners.size(); ++i) own_vertex[corners[i]] = first + i;
    const auto triangles = triangles_of(*mesh_, face, std::span(triangles_));
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      if (i % 3 == 0) bytes += '\3';
      append_bytes(bytes, own_vertex[triangles[i]]);
    }
  }

 private:
  const Mesh* mesh_;
  std::size_t count_;
  std::vector<std::uint32_t> triangles_;
};

std::string header(const Mesh& mesh, const Table& table, std::span<const Property> properties,
                   std::size_t faces) {
  std::string text = "ply\nformat binary_little_endian 1.0\n" + name_comments(table);
  append_all(text, "element vertex ", mesh.corners.size(),
             "\nproperty double x\nproperty double y\nproperty double z\n"
             "property uchar red\nproperty uchar green\nproperty uchar blue\n");
  for (const Property& property : properties) {
    append_all(text, "property ", property.type, ' ', property.name, '\n');
  }
  append_all(text, "element face ", faces,
             "\nproperty list uchar uint vertex_indices\nend_header\n");
  return text;
}

}  // namespace

void write_ply(const Scene& scene, const Table& fields, OutputFile& file,
               const PictureOptions& options) {
  const Mesh& mesh = scene.mesh();
  const unsigned threads = scene.options().threads;
  const std::size_t sides = rows_per_face(scene, fields);
  const std::unique_ptr<Paint> paint = make_paint(fields, options);
  std::vector<std::uint32_t> fronts = draw_by_weight(scene.areas(), 1 << 15);
  for (std::uint32_t& row : fronts) row *= sides;
  paint->fit(fronts);

  const Table table = one_row_per_face(scene, fields);
  std::vector<Property> properties;
  for (const Column& column : table.columns()) {
    std::visit([&](const auto& cells) { properties.emplace_back(column.name, numbers_of(cells)); },
               column.cells);
  }
  const LooseFaces faces = with_threads(threads, [&] { return LooseFaces(mesh); });
  file.write(header(mesh, table, properties, faces.count()));

  const auto append_vertices = [&](std::size_t begin, std::size_t end, std::string& bytes) {
    std::string values;
    for (std::size_t face = begin; face < end; ++face) {
      values.clear();
      append_bytes(values, paint->colour(face * sides));
      for (const Property& property : properties) property.append(values, face);
      for (const std::uint32_t vertex : mesh.face(face)) {
        append_bytes(bytes, mesh.vertices[vertex]);
        bytes += values;
      }
    }
  };
  write_lines(file, mesh.face_count(), threads, append_vertices);
  write_lines(file, mesh.face_count(), threads,
              [&](std::size_t begin, std::size_t end, std::string& bytes) {
                for (std::size_t face = begin; face < end; ++face) faces.append(bytes, face);
              });
}

}  // namespace rayface
