#include "rayface/surfaces.hpp"

#include <fmt/core.h>

#include <numeric>

#include "rayface/error.hpp"

namespace rayface {
namespace {

template <typename T>
Values<T> counting_to(std::size_t count) {
  std::vector<T> numbers(count);
  std::iota(numbers.begin(), numbers.end(), T{0});
  return Values(std::move(numbers));
}

/// Gives each side of a surface the surface's value.
template <typename T>
Values<T> for_each_side(Values<T> values, std::size_t sides) {
  if (sides == 1) return values;
  std::vector<T> repeated(values.size() * sides);
  for (std::size_t row = 0; row < repeated.size(); ++row) repeated[row] = values[row / sides];
  return Values(std::move(repeated));
}

Text for_each_side(const Text& text, std::size_t sides) {
  return {text.names, for_each_side(text.of_row, sides)};
}

Text name_of_face(const Labels& labels, std::size_t faces) {
  if (labels.of_face.empty()) {
    return {Values(std::vector<std::string>{""}), Values(std::vector<std::uint32_t>(faces, 0))};
  }
  return {Values<std::string>::borrow(labels.names), Values<std::uint32_t>::borrow(labels.of_face)};
}

/// The names of some faces.
Text names_at(const Text& text, std::span<const std::uint32_t> faces) {
  std::vector<std::uint32_t> of_row(faces.size());
  for (std::size_t row = 0; row < faces.size(); ++row) of_row[row] = text.of_row[faces[row]];
  return {text.names, Values(std::move(of_row))};
}

/// Adds in face order, so that sums of doubles do not depend on the thread count.
template <typename T>
Values<T> sum_by_surface(std::span<const T> values, const Text& surfaces, std::size_t count,
                         std::size_t sides) {
  std::vector<T> sums(count * sides);
  for (std::size_t face = 0; face < surfaces.size(); ++face) {
    for (std::size_t side = 0; side < sides; ++side) {
      sums[surfaces.of_row[face] * sides + side] += values[face * sides + side];
    }
  }
  return Values(std::move(sums));
}

void require_size(std::size_t size, std::size_t expected) {
  if (size != expected) {
    throw InputError(fmt::format("{} values were given, but the mesh needs {}", size, expected));
  }
}

}  // namespace

Text surface_of_face(const Mesh& mesh, GroupBy by) {
  switch (by) {
    case GroupBy::object:
      return name_of_face(mesh.objects, mesh.face_count());
    case GroupBy::group:
      return name_of_face(mesh.groups, mesh.face_count());
    case GroupBy::material:
      return name_of_face(mesh.materials, mesh.face_count());
    case GroupBy::face:
    case GroupBy::patch:
      break;
  }
  return {};
}

Text front_and_back(std::size_t rows) {
  std::vector<std::uint32_t> side(rows);
  for (std::size_t row = 0; row < rows; ++row) side[row] = row % 2;
  return {Values(std::vector<std::string>{"front", "back"}), Values(std::move(side))};
}

Surfaces::Surfaces(const Mesh& mesh, std::span<const double> areas, GroupBy by, bool two_sided)
    : mesh_(&mesh),
      areas_(areas),
      by_(by),
      sides_(two_sided ? 2 : 1),
      surface_of_face_(surface_of_face(mesh, by)),
      count_(surface_of_face_.size() > 0 ? surface_of_face_.names.size() : mesh.face_count()) {
  require_size(areas.size(), mesh.face_count());
  if (by == GroupBy::face && !mesh.parents.empty()) {
    surface_of_face_.of_row = Values<std::uint32_t>::borrow(mesh.parents);
    count_ = mesh.parents.back() + std::size_t{1};
  }
}

std::vector<std::uint32_t> Surfaces::first_faces() const {
  std::vector<std::uint32_t> firsts(count_);
  for (std::size_t face = surface_of_face_.size(); face-- > 0;) {
    firsts[surface_of_face_.of_row[face]] = face;
  }
  return firsts;
}

Table Surfaces::table(std::vector<Column> results) const {
  Table table;
  const auto add = [&](const char* name, const auto& cells) {
    table.add(name, for_each_side(cells, sides_));
  };
  const bool merges = surface_of_face_.size() > 0;
  if (by_ == GroupBy::face || by_ == GroupBy::patch) {
    const std::vector<std::uint32_t>& parents = mesh_->parents;
    if (by_ == GroupBy::patch) add("patch", counting_to<std::int64_t>(count_));
    add("face", merges || parents.empty()
                    ? counting_to<std::int64_t>(count_)
                    : Values(std::vector<std::int64_t>(parents.begin(), parents.end())));
    const auto firsts = merges ? first_faces() : std::vector<std::uint32_t>();
    const auto names = [&](GroupBy kind) {
      const Text of_face = surface_of_face(*mesh_, kind);
      return merges ? names_at(of_face, firsts) : of_face;
    };
    add("object", names(GroupBy::object));
    add("group", names(GroupBy::group));
    add("material", names(GroupBy::material));
  } else {
    add("surface", Text{surface_of_face_.names, counting_to<std::uint32_t>(count_)});
  }
  add("area", merges ? sum_by_surface(areas_, surface_of_face_, count_, 1)
                     : Values<double>::borrow(areas_));
  for (Column& result : results) table.add(std::move(result.name), std::move(result.cells));
  if (sides_ == 2) table.add("side", front_and_back(table.row_count()));
  return table;
}

template <typename T>
Values<T> Surfaces::sum(std::vector<T> values) const {
  require_size(values.size(), mesh_->face_count() * sides_);
  if (surface_of_face_.size() == 0) return Values(std::move(values));
  return sum_by_surface<T>(values, surface_of_face_, count_, sides_);
}

Values<double> Surfaces::mean(std::vector<double> values) const {
  require_size(values.size(), mesh_->face_count() * sides_);
  if (surface_of_face_.size() == 0) return Values(std::move(values));

  // A running mean gives a uniform value back exactly, also on a surface without area.
  std::vector<double> means(count_ * sides_);
  std::vector<double> areas(count_);
  for (std::size_t face = 0; face < areas_.size(); ++face) {
    const std::uint32_t surface = surface_of_face_.of_row[face];
    const bool is_first = areas[surface] == 0;
    areas[surface] += areas_[face];
    for (std::size_t side = 0; side < sides_; ++side) {
      double& mean = means[surface * sides_ + side];
      const double value = values[face * sides_ + side];
      mean = is_first ? value : mean + (value - mean) * (areas_[face] / areas[surface]);
    }
  }
  return Values(std::move(means));
}

template Values<std::uint64_t> Surfaces::sum(std::vector<std::uint64_t>) const;
template Values<double> Surfaces::sum(std::vector<double>) const;

}  // namespace rayface
