// The sides of faces, triangles and emitters. Each is held as twice the number of its owner, plus 1
// for the back.
#pragma once

#include <concepts>
#include <cstdint>

#include "kernels/math/portable.hpp"

namespace rayface {

/// The front or the back of a face. A ray that meets nothing ends on `none`.
enum class Side : std::uint32_t { none = ~0U };

/// The front or the back of a triangle, as `Faces` numbers those.
enum class TriangleSide : std::uint32_t { none = ~0U };

/// The front or the back of something that shoots rays, as `Emitters` numbers those.
enum class Emitter : std::uint32_t { none = ~0U };

template <class T>
concept Sided = std::same_as<T, Side> || std::same_as<T, TriangleSide> || std::same_as<T, Emitter>;

template <Sided T>
RF_INLINE T side_of(std::uint32_t index, bool back = false) {
  return T{2 * index + (back ? 1 : 0)};
}

/// Counts the sides in order, each front before its back.
template <Sided T>
RF_INLINE std::uint32_t ordinal(T side) {
  return static_cast<std::uint32_t>(side);
}

/// The number of the face, triangle or emitter.
template <Sided T>
RF_INLINE std::uint32_t index_of(T side) {
  return ordinal(side) / 2;
}

/// It must not be `none`.
template <Sided T>
RF_INLINE bool is_back(T side) {
  return ordinal(side) % 2 != 0;
}

/// False for `none`.
template <Sided T>
RF_INLINE bool is_front(T side) {
  return !is_back(side);
}

RF_INLINE bool ends_on_back(Side hit) { return hit != Side::none && is_back(hit); }

/// The row of a result that has one for each face or, if it is two-sided, for each side.
template <Sided T>
RF_INLINE std::uint32_t row_of(T side, bool two_sided) {
  return two_sided ? ordinal(side) : index_of(side);
}

/// The number of the face, or kEscaped for `none`.
RF_INLINE std::int32_t face_or_escaped(Side hit) { return static_cast<std::int32_t>(hit) >> 1; }

}  // namespace rayface
