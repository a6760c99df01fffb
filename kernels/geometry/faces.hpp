// The prepared faces: plain pointers into structure-of-arrays buffers, the same on host and GPU.
#pragma once

#include <cstdint>

#include "kernels/geometry/triangle.hpp"

namespace rayface {

/// One coordinate of four corners, which the GPU reads with one instruction.
struct alignas(16) Row : Array<float, 4> {};

/// Two triangles that share an edge: corners (0, 1, 2) and (2, 1, 3). A lone triangle repeats
/// corner 2, which leaves the second without area. Triangle k of pair p has the *slot* 2p + k.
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

/// The slot of a triangle that is left out because its face has no area.
inline constexpr std::uint32_t kNoSlot = ~0U;

/// Many equal triangles on one spot, as a range of `Faces::layers`. A search finds the top and the
/// bottom layer, and perhaps no other.
struct Pile {
  std::uint32_t first, end;

  [[nodiscard]] RF_INLINE bool is_empty() const { return first == end; }
};

struct Faces {
  std::uint32_t count;
  /// The pairs that rays search. Those that are buried in piles come after them.
  std::uint32_t pair_count;

  // For each face.
  const std::uint32_t* first_triangle;  ///< With one more entry, for the end.
  const float* area;                    ///< 0 for a face that neither shoots nor blocks.
  const float* whole_area;              ///< For a patch that of its parent, and otherwise `area`.

  // For each triangle, in the order of their faces.
  const std::uint32_t* slot;
  const std::uint32_t* area_before;  ///< The share of the face in earlier triangles, times 2^32.

  const TrianglePair* pairs;
  /// For each slot, the unit normal. It comes from the double-precision corners, since rounding
  /// to float can turn a sliver any way.
  const Vec3f* normal;

  /// For each slot, the pile that it lies in, or an empty one. Null if the scene has none.
  const Pile* piles;
  /// The slots of each pile, from the top down.
  const std::uint32_t* layers;

  /// Rays leave a side only where rays can end on it, as view factors need. Those from the back of
  /// a sheet that is modelled twice then end on its other back.
  bool reciprocal = false;

  [[nodiscard]] RF_INLINE Triangle<float> triangle(std::uint32_t at) const {
    return pairs[at / 2].triangle(at % 2);
  }

  [[nodiscard]] RF_INLINE std::uint32_t face_of(std::uint32_t at) const {
    return pairs[at / 2].face[at % 2];
  }

  /// Whether face `a` lies on top of face `b` where the two are coplanar and face the same way.
  [[nodiscard]] RF_INLINE bool lies_on(std::uint32_t a, std::uint32_t b) const {
    return whole_area[a] != whole_area[b] ? whole_area[a] < whole_area[b] : a < b;
  }
};

/// One side of a face or of a slot: twice its number, plus 1 for the back.
using Side = std::uint32_t;

/// Where a ray ended that met nothing.
inline constexpr Side kNoSide = ~0U;

RF_INLINE bool is_back(Side side) { return side % 2 != 0; }

}  // namespace rayface
