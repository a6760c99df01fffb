#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "rayface/count.hpp"
#include "rayface/mesh.hpp"
#include "rayface/table.hpp"

namespace rayface {

/// What one row of a result stands for: a face, all the faces that share a name, or a patch. The
/// patches of a mesh that `subdivide` has cut add up to the faces that they were cut from.
enum class GroupBy { face, object, group, material, patch };

/// The name under which each face is grouped. It is empty by face and by patch, and borrows from
/// the mesh.
[[nodiscard]] Text surface_of_face(const Mesh& mesh, GroupBy by);

/// The `side` column for the rows of a two-sided result.
[[nodiscard]] Text front_and_back(std::size_t rows);

/// The rows of a result: one for each face or name, in the mesh's order, or two with `two_sided`,
/// front then back. It borrows the mesh and the areas, and so do the tables that it makes.
class Surfaces {
 public:
  /// `areas` has one entry for each face of a valid mesh, as Scene::areas() does.
  /// `open_areas` is empty, or as Scene::open_areas(two_sided).
  Surfaces(const Mesh& mesh, std::span<const double> areas, GroupBy by, bool two_sided,
           std::span<const double> open_areas = {});

  /// Makes a table of `face,object,group,material,area` or `surface,area`, then `results`, then
  /// `open_area` if it was given, and last `side` if there are two. By patch, `patch` comes first.
  [[nodiscard]] Table table(std::vector<Column> results) const;

  /// Adds up values given for each face, or for each side of each face, into one for each row.
  /// Throws InputError if there are more or fewer.
  template <typename T>
  [[nodiscard]] Values<T> sum(std::vector<T> values) const;
  /// As `sum`, but gives their mean by open area if that was given, and otherwise by area.
  [[nodiscard]] Values<double> mean(std::vector<double> values) const;

 private:
  /// The first face of each surface.
  [[nodiscard]] std::vector<std::uint32_t> first_faces() const;

  const Mesh* mesh_;
  std::span<const double> areas_, open_areas_;
  GroupBy by_;
  std::size_t sides_;
  /// The surface of each face. It is empty if each is its own, and has no names by face.
  Text surface_of_face_;
  std::size_t count_;
};

/// The columns of `rayface count`. The table takes over the counts and borrows from the scene.
[[nodiscard]] Table count_table(const Scene& scene, Counts counts, GroupBy by = GroupBy::face);

}  // namespace rayface
