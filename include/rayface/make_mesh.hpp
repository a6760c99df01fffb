#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>

#include "rayface/mesh.hpp"
#include "rayface/vectors.hpp"

// Meshes from the caller's arrays, which are copied. Vertices are numbered from 0. Each function
// throws InputError, naming the face or the vertex, unless the arrays make a valid mesh.

namespace rayface {

/// The caller's integers, of any type. It copies nothing.
class Indices {
 public:
  template <std::integral T>
  Indices(const T* first, std::size_t size)
      : data_(first), size_(size), read_([](const void* data, std::size_t index) {
          return static_cast<std::int64_t>(static_cast<const T*>(data)[index]);
        }) {}

  template <std::ranges::contiguous_range Range>
  requires std::integral<std::ranges::range_value_t<Range>> Indices(const Range& range)
      : Indices(std::data(range), std::size(range)) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::int64_t operator[](std::size_t index) const { return read_(data_, index); }

 private:
  const void* data_;
  std::size_t size_;
  std::int64_t (*read_)(const void*, std::size_t);
};

/// Faces of one size, their corners one face after another.
[[nodiscard]] Mesh make_mesh(const Vectors& vertices, const Indices& corners,
                             std::size_t corners_per_face = 3);

/// Faces of one size, as a vector or a span of `std::array`s.
template <std::ranges::contiguous_range Faces,
          std::size_t Size = std::tuple_size<std::ranges::range_value_t<Faces>>::value>
[[nodiscard]] Mesh make_mesh(const Vectors& vertices, const Faces& faces) {
  const auto* first = std::empty(faces) ? nullptr : std::data(faces)->data();
  return make_mesh(vertices, Indices(first, Size * std::size(faces)), Size);
}

/// Polygons of any size, laid out as in `Mesh`.
[[nodiscard]] Mesh make_mesh(const Vectors& vertices, const Indices& corners,
                             const Indices& face_starts);

/// Polygons laid out as VTK's cells: for each face its number of corners, and then the corners.
[[nodiscard]] Mesh make_mesh_from_cells(const Vectors& vertices, const Indices& cells);

}  // namespace rayface
