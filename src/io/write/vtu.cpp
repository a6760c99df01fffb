// VTK's XML format for unstructured grids, with the arrays inline in Base64. That keeps the file
// well-formed XML, which raw appended data does not.
#include <fmt/core.h>
#include <nettle/base64.h>
#include <utf8.h>

#include <algorithm>

#include "backend/code_points.hpp"
#include "io/write/npy.hpp"
#include "io/write/text.hpp"
#include "picture/fields.hpp"
#include "rayface/picture.hpp"

namespace rayface {
namespace {

using namespace picture;

/// What XML 1.0 cannot hold at all becomes the replacement character.
std::string as_xml_attribute(const std::string& text) {
  std::string escaped;
  for (const char32_t letter : code_points(text)) {
    if (std::u32string_view(U"\t\n\r\"&<>").find(letter) != std::u32string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      utf8::append(letter < ' ' || letter == 0xFFFE || letter == 0xFFFF ? 0xFFFD : letter,
                   std::back_inserter(escaped));
    }
  }
  return escaped;
}

template <typename Number>
std::string vtk_type() {
  const char* kind = std::is_floating_point_v<Number> ? "Float"
                     : std::is_signed_v<Number>       ? "Int"
                                                      : "UInt";
  return fmt::format("{}{}", kind, 8 * sizeof(Number));
}

/// A quad goes as a polygon, since VTK takes its own quads to be convex.
std::uint8_t cell_type(std::size_t corners) {
  constexpr std::uint8_t kTriangle = 5;
  constexpr std::uint8_t kPolygon = 7;
  return corners == 3 ? kTriangle : kPolygon;
}

class VtuWriter {
 public:
  VtuWriter(OutputFile& file, unsigned threads) : file_(&file), threads_(threads) {}

  /// Text is stored as numbers, which filters can select by and which readers other than VTK know.
  /// The field data says what they stand for.
  void write_names(const Table& fields) const {
    // VTK's time to read arrays grows with the square of their number.
    constexpr std::size_t kMostArrays = 10'000;
    file_->write("<FieldData>\n");
    for (const Column& column : fields.columns()) {
      const auto* text = std::get_if<Text>(&column.cells);
      if (!text) continue;
      const std::span<const std::string> names = text->names.view();
      names.size() <= kMostArrays ? write_each(column.name, names) : write_list(column.name, names);
    }
    file_->write("</FieldData>\n");
  }

  void write_mesh(const Mesh& mesh) const {
    file_->write("<Points>\n");
    write_array(R"(type="Float64" NumberOfComponents="3")", bytes_of(std::span(mesh.vertices)));
    file_->write("</Points>\n<Cells>\n");
    // Readers expect signed indices, and those of a mesh within kMaxTriangles have the same bits.
    write_array(R"(type="Int32" Name="connectivity")", bytes_of(std::span(mesh.corners)));
    write_array(R"(type="Int32" Name="offsets")", bytes_of(std::span(mesh.face_starts).subspan(1)));
    std::vector<std::uint8_t> types(mesh.face_count());
    for (std::size_t i = 0; i < types.size(); ++i) types[i] = cell_type(mesh.face(i).size());
    write_array<std::uint8_t>("types", types);
    file_->write("</Cells>\n");
  }

  void write_fields(const Table& fields) const {
    file_->write("<CellData>\n");
    for (const Column& column : fields.columns()) {
      std::visit([&](const auto& cells) { write_array(column.name, numbers_of(cells)); },
                 column.cells);
    }
    file_->write("</CellData>\n");
  }

 private:
  /// An array such as `object: wall` for each name, which holds its number.
  void write_each(const std::string& column, std::span<const std::string> names) const {
    std::string xml;
    for (std::size_t i = 0; i < names.size(); ++i) {
      xml += fmt::format(
          "<DataArray type=\"UInt32\" Name=\"{}\" NumberOfTuples=\"1\" format=\"ascii\">{}"
          "</DataArray>\n",
          as_xml_attribute(column + ": " + names[i]), i);
    }
    file_->write(xml);
  }

  /// One array of bytes, with a NUL after each name. meshio refuses a file with a string array.
  void write_list(const std::string& column, std::span<const std::string> names) const {
    std::string list;
    for (const std::string& name : names) append_all(list, name.substr(0, name.find('\0')), '\0');
    write_array(fmt::format(R"(type="UInt8" Name="{}" NumberOfTuples="{}")",
                            as_xml_attribute(column + " names"), list.size()),
                list);
  }

  template <typename Number>
  void write_array(const std::string& name, std::span<const Number> numbers) const {
    write_array(fmt::format(R"(type="{}" Name="{}")", vtk_type<Number>(), as_xml_attribute(name)),
                bytes_of(numbers));
  }

  /// The bytes follow their count in one stream of Base64, which is cut at multiples of three.
  void write_array(std::string_view attributes, std::string_view bytes) const {
    const std::uint64_t size = bytes.size();
    std::string start(bytes_of(std::span(&size, 1)));
    start += bytes.front();
    bytes.remove_prefix(1);
    std::string text = fmt::format("<DataArray {} format=\"binary\">", attributes);
    append_base64(text, start);
    file_->write(text);

    constexpr std::size_t kLine = 60;
    write_lines(*file_, (bytes.size() + kLine - 1) / kLine, threads_,
                [&](std::size_t begin, std::size_t end, std::string& piece) {
                  append_base64(piece, bytes.substr(begin * kLine, (end - begin) * kLine));
                });
    file_->write("</DataArray>\n");
  }

  static void append_base64(std::string& text, std::string_view bytes) {
    const std::size_t end = text.size();
    text.resize(end + BASE64_ENCODE_RAW_LENGTH(bytes.size()));
    base64_encode_raw(&text[end], bytes.size(),
                      reinterpret_cast<const std::uint8_t*>(bytes.data()));
  }

  OutputFile* file_;
  unsigned threads_;
};

}  // namespace

void write_vtu(const Scene& scene, const Table& fields, OutputFile& file) {
  const Table table = one_row_per_face(scene, fields);
  const Mesh& mesh = scene.mesh();
  const VtuWriter writer(file, scene.options().threads);
  file.write(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"LittleEndian\" "
      "header_type=\"UInt64\">\n<UnstructuredGrid>\n");
  writer.write_names(table);
  file.write(fmt::format("<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n",
                         mesh.vertices.size(), mesh.face_count()));
  writer.write_mesh(mesh);
  writer.write_fields(table);
  file.write("</Piece>\n</UnstructuredGrid>\n</VTKFile>\n");
}

}  // namespace rayface
