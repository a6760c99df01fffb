#include "rayface/surfaces.hpp"

#include <fmt/core.h>

#include "backend/tabulate.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

/// Gives each side of a surface the surface's value.
template <typename Kind>
Kind for_each_side(const Kind& cells, std::size_t sides) {
  if (sides == 1) return cells;
  return gather(cells, cells.size() * sides, [&](std::size_t row) { return row / sides; });
}

Text name_of_face(const Labels& labels, std::size_t faces) {
  if (labels.of_face.empty()) {
    return {Values(std::vector<std::string>{""}),
            tabulate(faces, [](std::size_t /*face*/) { return 0U; })};
  }
  return {Values<std::string>::borrow(labels.names), Values<std::uint32_t>::borrow(labels.of_face)};
}

/// Adds in face order, so that sums of doubles do not depend on the thread count.
template <typename T>
Values<T> sum_by_surface(std::span<const T> values, const Text& surfaces, std::size_t count,
                         std::size_t sides) {
  std::vector<T> sums(count * sides);
  for (std::size_t side = 0; side < sides; ++side) {
    // The sum of a run of faces stays in a register.
    for (std::size_t face = 0; face < surfaces.size();) {
      const std::uint32_t surface = surfaces.of_row[face];
      T sum = sums[surface * sides + side];
      for (; face < surfaces.size() && surfaces.of_row[face] == surface; ++face) {
        sum += values[face * sides + side];
      }
      sums[surface * sides + side] = sum;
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
  return {Values(std::vector<std::string>{"front", "back"}),
          tabulate(rows, [](std::size_t row) -> std::uint32_t { return row % 2; })};
}

Surfaces::Surfaces(const Mesh& mesh, std::span<const double> areas, GroupBy by, bool two_sided,
                   std::span<const double> open_areas)
    : mesh_(&mesh),
      areas_(areas),
      open_areas_(open_areas),
      by_(by),
      sides_(two_sided ? 2 : 1),
      surface_of_face_(surface_of_face(mesh, by)),
      count_(surface_of_face_.size() > 0 ? surface_of_face_.names.size() : mesh.face_count()) {
  require_size(areas.size(), mesh.face_count());
  if (!open_areas.empty()) require_size(open_areas.size(), mesh.face_count() * sides_);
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
    add("face", merges || parents.empty() ? counting_to<std::int64_t>(count_)
                                          : converted<std::int64_t>(parents));
    const auto firsts = merges ? first_faces() : std::vector<std::uint32_t>();
    const auto names = [&](GroupBy kind) {
      const Text of_face = surface_of_face(*mesh_, kind);
      return merges ? gather(of_face, count_, [&](std::size_t row) { return firsts[row]; })
                    : of_face;
    };
    add("object", names(GroupBy::object));
    add("group", names(GroupBy::group));
    add("material", names(GroupBy::material));
  } else {
    add("surface", one_name_a_row(surface_of_face_.names));
  }
  add("area", merges ? sum_by_surface(areas_, surface_of_face_, count_, 1)
                     : Values<double>::borrow(areas_));
  for (Column& result : results) table.add(std::move(result.name), std::move(result.cells));
  if (!open_areas_.empty()) {
    table.add("open_area", merges ? sum_by_surface(open_areas_, surface_of_face_, count_, sides_)
                                  : Values<double>::borrow(open_areas_));
  }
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
  std::vector<double> weights(means.size());
  for (std::size_t face = 0; face < areas_.size(); ++face) {
    for (std::size_t side = 0; side < sides_; ++side) {
      const std::size_t from = face * sides_ + side;
      const std::size_t to = surface_of_face_.of_row[face] * sides_ + side;
      const double weight = open_areas_.empty() ? areas_[face] : open_areas_[from];
      const bool is_first = weights[to] == 0;
      weights[to] += weight;
      means[to] =
          is_first ? values[from] : means[to] + (values[from] - means[to]) * (weight / weights[to]);
    }
  }
  return Values(std::move(means));
}

template Values<std::uint64_t> Surfaces::sum(std::vector<std::uint64_t>) const;
template Values<double> Surfaces::sum(std::vector<double>) const;

Table count_table(const Scene& scene, Counts counts, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, counts.two_sided);
  return surfaces.table({
      {"rays", surfaces.sum(std::move(counts.rays))},
      {"hit_front", surfaces.sum(std::move(counts.hit_front))},
      {"hit_back", surfaces.sum(std::move(counts.hit_back))},
      {"escaped", surfaces.sum(std::move(counts.escaped))},
      {"received_front", surfaces.sum(std::move(counts.received_front))},
      {"received_back", surfaces.sum(std::move(counts.received_back))},
  });
}

}  // namespace rayface
