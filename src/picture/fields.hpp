// How a table's rows belong to the faces of a scene.
#pragma once

#include <cstddef>

#include "rayface/scene.hpp"
#include "rayface/table.hpp"

namespace rayface::picture {

/// The rows that each face has: 1 or 2. Throws InputError for any other number.
[[nodiscard]] std::size_t rows_per_face(const Scene& scene, const Table& fields);

/// With one row for each face. What a second row says of the back goes to columns `back_NAME`.
[[nodiscard]] Table one_row_per_face(const Scene& scene, const Table& fields);

/// A column as mesh files hold it: text is the number of each row's name.
template <typename Number>
[[nodiscard]] std::span<const Number> numbers_of(const Values<Number>& cells) {
  return cells.view();
}
[[nodiscard]] inline std::span<const std::uint32_t> numbers_of(const Text& cells) {
  return cells.of_row.view();
}

}  // namespace rayface::picture
