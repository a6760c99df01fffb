#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "rayface/mesh.hpp"

namespace rayface {

/// The surface elements or the volume elements of a finite-element mesh. A volume element has 4, 5,
/// 6 or 8 corners: it is a tetrahedron, pyramid, prism or hexahedron, numbered as in Gmsh or VTK.
struct Elements {
  /// The corner nodes of all elements, one element after another.
  std::vector<std::uint32_t> corners;
  /// Where each element starts in `corners`, followed by `corners.size()`.
  std::vector<std::uint32_t> starts{0};
  /// Each element's physical group and geometric entity. An element in several physical groups is
  /// listed once for each.
  Labels physical, entity;

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t index) const {
    return {corners.data() + starts[index], corners.data() + starts[index + 1]};
  }
};

/// Makes a mesh of the surface elements, in their order, and then of the rest of the volume's
/// boundary. All of that boundary faces outwards. Surface elements inside the volume are left out
/// unless they have a physical group.
///
/// A face's object is the smallest of its physical groups, and its group is its entity. On the
/// boundary, its material is the physical group of the volume behind it. Throws InputError.
[[nodiscard]] Mesh make_mesh_from_elements(std::vector<Point> nodes, const Elements& surfaces,
                                           const Elements& volumes);

}  // namespace rayface
