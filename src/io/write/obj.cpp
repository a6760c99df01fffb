#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "io/write/text.hpp"
#include "mesh/validate.hpp"
#include "rayface/check.hpp"

namespace rayface {
namespace {

/// A name from another format may hold what would end an OBJ record, continue it or start a
/// comment.
std::string as_obj_name(std::string name) {
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word = i == 0 || name[i - 1] == ' ';
    const bool is_last = i + 1 == name.size();
    if (static_cast<unsigned char>(name[i]) < ' ') name[i] = ' ';
    if (name[i] == '#' && starts_word && (is_last || name[i + 1] <= ' ')) name[i] = '_';
    if (name[i] == '\\' && name.find_first_not_of(" \t\r\n", i + 1) == std::string::npos)
      name[i] = '/';
  }
  return name;
}

void append_record(std::string& text, std::string_view keyword,
                   const std::array<double, 3>& values) {
  append_all(text, keyword, ' ', values[0], ' ', values[1], ' ', values[2], '\n');
}

void append_face(std::string& text, const Mesh& mesh, std::size_t face) {
  for (const auto& [keyword, labels] :
       {std::pair("o ", &mesh.objects), std::pair("g ", &mesh.groups),
        std::pair("usemtl ", &mesh.materials)}) {
    if (labels->of_face.empty()) continue;
    const std::string& name = labels->names[labels->of_face[face]];
    if (face == 0 ? name.empty() : labels->of_face[face] == labels->of_face[face - 1]) continue;
    append_all(text, keyword, as_obj_name(name), '\n');
  }
  text += 'f';
  for (const std::uint32_t vertex : mesh.face(face)) append_all(text, ' ', vertex + 1);
  text += '\n';
}

}  // namespace

void write_obj(const Mesh& mesh, OutputFile& file, const std::string& library) {
  validate(mesh);
  if (!library.empty()) file.write("mtllib " + as_obj_name(library) + '\n');
  write_lines(file, mesh.vertices.size(), 0,
              [&](std::size_t begin, std::size_t end, std::string& text) {
                for (std::size_t i = begin; i < end; ++i)
                  append_record(text, "v", mesh.vertices[i]);
              });
  write_lines(file, mesh.face_count(), 0,
              [&](std::size_t begin, std::size_t end, std::string& text) {
                for (std::size_t face = begin; face < end; ++face) append_face(text, mesh, face);
              });
}

void write_mtl(const Mesh& mesh, OutputFile& file) {
  std::string text;
  for (const Material& material : mesh.material_library) {
    append_all(text, "newmtl ", as_obj_name(material.name), '\n');
    if (material.reflectance) append_record(text, "Kd", *material.reflectance);
    append_record(text, "Ke", material.emission);
  }
  file.write(text);
}

}  // namespace rayface
