// What shoots rays. An emitter is made of pieces, each of which is one of the triangles of `Faces`
// or a part of one. It may be a whole face or any patch of one, over the same tree.
#pragma once

#include <cstdint>

#include "kernels/geometry/side.hpp"
#include "kernels/geometry/triangle.hpp"

namespace rayface {

struct Emitters {
  // For each emitter.
  const std::uint32_t* first_piece;  ///< With one more entry, for the end.
  const float* area;                 ///< In the frame. 0 for one that does not shoot.

  // For each piece.
  const std::uint32_t* triangle;
  const std::uint32_t* area_before;  ///< The emitter's share in earlier pieces, times 2^32.
  /// Null if every piece is a whole triangle.
  const Subtriangle<float>* part = nullptr;

  /// Whether the front and the back have entries of their own, or share them.
  bool by_side = false;
  /// Whether they hold no buried point.
  bool open = false;

  [[nodiscard]] RF_INLINE std::uint32_t entry(Emitter emitter) const {
    return row_of(emitter, by_side);
  }

  /// The side from which a piece of an emitter shoots.
  [[nodiscard]] RF_INLINE TriangleSide source(Emitter emitter, std::uint32_t piece) const {
    return side_of<TriangleSide>(triangle[piece], is_back(emitter));
  }

  /// Calls `visit(TriangleSide)` for each triangle that an emitter lies on.
  template <class Visit>
  RF_INLINE void for_each_source(Emitter emitter, Visit visit) const {
    const std::uint32_t first = first_piece[entry(emitter)];
    for (std::uint32_t piece = first; piece < first_piece[entry(emitter) + 1]; ++piece) {
      if (piece == first || triangle[piece] != triangle[piece - 1]) visit(source(emitter, piece));
    }
  }
};

}  // namespace rayface
