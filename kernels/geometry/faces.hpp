// What blocks rays: plain pointers into structure-of-arrays buffers, the same on host and GPU.
#pragma once

#include <cstdint>

#include "kernels/geometry/side.hpp"
#include "kernels/geometry/triangle.hpp"

namespace rayface {

/// One coordinate of four corners, which the GPU reads with one instruction.
struct alignas(16) Row : Array<float, 4> {};

/// Two triangles that share an edge: corners (0, 1, 2) and (2, 1, 3). A lone triangle repeats
/// corner 2, which leaves the second without area. Those of pair p are numbered 2p and 2p + 1.
struct alignas(64) TrianglePair {
  Array<Row, 3> rows;
  /// Each triangle's epsilon times twice its area, from which a crossing's depth follows.
  Array<float, 2> thickness;
  Array<std::uint32_t, 2> face;

  [[nodiscard]] RF_INLINE Vec3f corner(std::uint32_t index) const {
    return {rows[0][index], rows[1][index], rows[2][index]};
  }

  [[nodiscard]] RF_INLINE Triangle<float> triangle(std::uint32_t half) const {
    return {corner(2 * half), corner(1), corner(2 + half)};
  }

  [[nodiscard]] RF_INLINE bool is_lone() const { return corner(3) == corner(2); }
};

/// The number of a triangle that is left out because its face has no area.
inline constexpr std::uint32_t kNoTriangle = ~0U;

/// Many equal triangles on one spot, as a range of `Faces::layers`. A search finds the top and the
/// bottom layer, and perhaps no other.
struct Coincident {
  std::uint32_t first, end;

  [[nodiscard]] RF_INLINE bool is_empty() const { return first == end; }
};

struct Faces {
  std::uint32_t count;
  /// The pairs that rays search. Those between coincident triangles come after them.
  std::uint32_t pair_count;
  const TrianglePair* pairs;

  /// For each face, its area or that of the face from which it was cut.
  const float* whole_area;

  /// For each triangle, the unit normal. It comes from the double-precision corners, since rounding
  /// to float can turn a sliver any way.
  const Vec3f* normal;
  /// For each triangle, those that coincide with it, if they are many. Null if the scene has none.
  const Coincident* coincident;
  /// Each set of coincident triangles, from the top down.
  const std::uint32_t* layers;

  /// Rays leave a side only where rays can end on it, as view factors need. Those from the back of
  /// a sheet that is modelled twice then end on its other back.
  bool reciprocal = false;

  [[nodiscard]] RF_INLINE Triangle<float> triangle(std::uint32_t index) const {
    return pairs[index / 2].triangle(index % 2);
  }

  [[nodiscard]] RF_INLINE std::uint32_t face_of(std::uint32_t triangle) const {
    return pairs[triangle / 2].face[triangle % 2];
  }

  /// The same side of the triangle's face.
  [[nodiscard]] RF_INLINE Side face_side(TriangleSide side) const {
    return side_of<Side>(face_of(index_of(side)), is_back(side));
  }

  /// The unit normal that points out of a side.
  [[nodiscard]] RF_INLINE Vec3f normal_of(TriangleSide side) const {
    return normal[index_of(side)] * (is_back(side) ? -1.0F : 1.0F);
  }

  /// Whether face `a` lies on top of face `b` where the two are coplanar and face the same way.
  [[nodiscard]] RF_INLINE bool lies_on(std::uint32_t a, std::uint32_t b) const {
    return whole_area[a] != whole_area[b] ? whole_area[a] < whole_area[b] : a < b;
  }
};

}  // namespace rayface
