#include "picture/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "backend/tabulate.hpp"
#include "rayface/error.hpp"

namespace rayface::picture {
namespace {

bool is_same_for_both_sides(std::string_view column) {
  constexpr std::array kOfTheFace{"face", "patch", "object", "group", "material", "area"};
  return std::ranges::find(kOfTheFace, column) != kOfTheFace.end();
}

}  // namespace

std::size_t rows_per_face(const Scene& scene, const Table& fields) {
  const std::size_t faces = scene.mesh().face_count();
  if (fields.row_count() != faces && fields.row_count() != 2 * faces) {
    throw InputError(fmt::format("the fields have {} rows, but the scene has {} faces",
                                 fields.row_count(), faces));
  }
  return fields.row_count() / faces;
}

Table one_row_per_face(const Scene& scene, const Table& fields) {
  if (rows_per_face(scene, fields) == 1) return fields;
  Table table;
  for (const Column& column : fields.columns()) {
    if (column.name == "side") continue;
    const auto add_sides = [&](const auto& cells) {
      const auto of_side = [&](std::size_t side) {
        return gather(cells, cells.size() / 2, [&](std::size_t face) { return 2 * face + side; });
      };
      table.add(column.name, of_side(0));
      if (!is_same_for_both_sides(column.name)) table.add("back_" + column.name, of_side(1));
    };
    std::visit(add_sides, column.cells);
  }
  return table;
}

}  // namespace rayface::picture
