#pragma once

#include <cstdint>

#include "kernels/math/portable.hpp"

namespace rayface {

/// Where a face lies among those in its plane. A *flat region* is a connected set of coplanar faces
/// that have the same names.
struct Layer {
  enum class Flag : std::uint8_t {
    overlapped = 1,  ///< It overlaps a coplanar face that points the same way.
    opposed = 2,     ///< It overlaps one that points the other way.
    gap = 4,         ///< A parallel face is within a few epsilons of it, but not coplanar.
    solid = 8,       ///< Its region is opposed somewhere, and is a face of a solid.
    room = 16,       ///< Its region is opposed somewhere, and is a wall of a room.
    deep = 32,       ///< It is one of hundreds of layers, and no more is known of it.
    lined = 64,      ///< Its solid has a room inside that fills it.
  };

  /// From the top: the region's area in 21 bits, 15 of a hash of its names, 21 of the face's own
  /// area, and the flags. Areas are rounded, so that equal ones stay equal in any pose.
  std::uint64_t bits;

  static RF_INLINE Layer make(double region_area, std::uint32_t names, double face_area) {
    const auto leading = [](double area, int count) {
      return ((bit_cast<std::uint64_t>(area) >> (62 - count)) + 1) / 2;
    };
    return {leading(region_area, 21) << 43 | std::uint64_t{names >> 17} << 28 |
            leading(face_area, 21) << 7};
  }

  [[nodiscard]] RF_INLINE std::uint32_t flags() const { return bits & 127U; }
  [[nodiscard]] RF_INLINE bool has(Flag flag) const {
    return (flags() & static_cast<std::uint32_t>(flag)) != 0;
  }

  /// Of layers that point the same way, that of lower rank lies on top.
  [[nodiscard]] RF_INLINE std::uint64_t rank() const { return bits >> 7; }
  /// It grows with the region's area.
  [[nodiscard]] RF_INLINE std::uint32_t region_size() const { return bits >> 43; }

  /// Whether its region is smaller than another by more than rounding.
  [[nodiscard]] RF_INLINE bool is_smaller_than(Layer other) const {
    return region_size() + 1 < other.region_size();
  }

  /// Whether it is the inside of an opposed `wall`, as a room is of a building's envelope.
  [[nodiscard]] RF_INLINE bool lines(Layer wall) const {
    if (!wall.has(Flag::solid) || has(Flag::solid)) return false;
    return wall.has(Flag::lined) ? !wall.is_smaller_than(*this)
                                 : has(Flag::room) && is_smaller_than(wall);
  }

  /// Any thread may do this.
  RF_INLINE void set(Flag flag) {
    AtomicRef<std::uint64_t>(bits).fetch_or(static_cast<std::uint64_t>(flag), kRelaxed);
  }
};

}  // namespace rayface
