// What blocks rays: plain pointers into structure-of-arrays buffers, the same on host and GPU.
#pragma once

#include <cstdint>

#include "kernels/geometry/frame.hpp"
#include "kernels/geometry/layer.hpp"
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
  UpperBounds thickness;
  /// An edge weight up to this may be of a ray that passes the edge within rounding.
  float margin;
  Array<std::uint32_t, 2> face;

  [[nodiscard]] RF_INLINE Vec3f corner(std::uint32_t index) const {
    return {rows[0][index], rows[1][index], rows[2][index]};
  }

  [[nodiscard]] RF_INLINE Triangle<float> triangle(std::uint32_t half) const {
    return {corner(2 * half), corner(1), corner(2 + half)};
  }

  [[nodiscard]] RF_INLINE bool is_lone() const { return corner(3) == corner(2); }
  [[nodiscard]] RF_INLINE std::uint32_t size() const { return is_lone() ? 1 : 2; }
};

/// What rounding to float took from the corners of a TrianglePair, as a share of each coordinate.
struct alignas(8) PairResiduals {
  static constexpr double kStep = 0x1p-39;

  Array<Array<std::int16_t, 3>, 4> steps;

  RF_INLINE void set(int corner, const Vec3d& exact, const Vec3f& rounded) {
    for (int axis = 0; axis < 3; ++axis) {
      const double share = rounded[axis] != 0 ? exact[axis] / rounded[axis] - 1 : 0;
      steps[corner][axis] = static_cast<std::int16_t>(min(max(share / kStep, -32767.0), 32767.0));
    }
  }

  [[nodiscard]] RF_INLINE Vec3d restore(std::uint32_t corner, const Vec3f& rounded) const {
    const auto along = [&](int axis) { return rounded[axis] * (1 + kStep * steps[corner][axis]); };
    return {along(0), along(1), along(2)};
  }
};

struct alignas(16) Plane {
  /// Of unit length. It comes from the double-precision corners, since rounding to float can turn a
  /// sliver any way.
  Vec3f normal;
  /// The triangle's own, or more if its file was rounded more coarsely.
  float epsilon;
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

  /// For each triangle.
  const Plane* planes;
  /// For each face.
  const Layer* layer;

  /// For each triangle, those that coincide with it, if they are many. Null if the scene has none.
  const Coincident* coincident;
  /// Each set of coincident triangles, from the top down.
  const std::uint32_t* layers;

  /// For each pair.
  const PairResiduals* residuals;
  Frame frame;

  [[nodiscard]] RF_INLINE Triangle<float> triangle(std::uint32_t index) const {
    return pairs[index / 2].triangle(index % 2);
  }

  [[nodiscard]] RF_INLINE std::uint32_t face_of(std::uint32_t triangle) const {
    return pairs[triangle / 2].face[triangle % 2];
  }

  /// The same to 39 bits.
  [[nodiscard]] RF_INLINE Triangle<double> exact_triangle(std::uint32_t index) const {
    const std::uint32_t half = index % 2;
    const auto corner = [&](std::uint32_t i) {
      return residuals[index / 2].restore(i, pairs[index / 2].corner(i));
    };
    return {corner(2 * half), corner(1), corner(2 + half)};
  }

  [[nodiscard]] RF_INLINE Layer layer_of(std::uint32_t triangle) const {
    return layer[face_of(triangle)];
  }

  [[nodiscard]] RF_INLINE Coincident coincident_with(std::uint32_t triangle) const {
    return coincident != nullptr ? coincident[triangle] : Coincident{};
  }

  /// The same side of the triangle's face.
  [[nodiscard]] RF_INLINE Side face_side(TriangleSide side) const {
    return side_of<Side>(face_of(index_of(side)), is_back(side));
  }

  /// The unit normal that points out of a side.
  [[nodiscard]] RF_INLINE Vec3f normal_of(TriangleSide side) const {
    return planes[index_of(side)].normal * (is_back(side) ? -1.0F : 1.0F);
  }

  /// Whether face `a` lies on top of face `b` where the two are coplanar and face the same way.
  [[nodiscard]] RF_INLINE bool lies_on(std::uint32_t a, std::uint32_t b) const {
    return layer[a].rank() != layer[b].rank() ? layer[a].rank() < layer[b].rank() : a < b;
  }
};

}  // namespace rayface
