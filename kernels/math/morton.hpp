#pragma once

#include <cstdint>

#include "kernels/math/box.hpp"

namespace rayface {

/// Puts two zero bits between each two of the low 21 bits.
RF_INLINE std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x001f00000000ffff;
  bits = (bits | bits << 16) & 0x001f0000ff0000ff;
  bits = (bits | bits << 8) & 0x100f00f00f00f00f;
  bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
  return (bits | bits << 2) & 0x1249249249249249;
}

/// A point's place along the Z-order curve. The cube from -1 to 1 takes half of each axis and all
/// of space is squeezed into the rest, so that a far outlier costs the bulk no resolution.
RF_INLINE std::uint64_t morton_code(const Vec3f& point) {
  const auto cell = [](float x) {
    const float squeezed = abs(x) <= 1 ? x : copysign(2 - 1 / sqrt(abs(x)), x);
    return spread_bits(static_cast<std::uint32_t>(min((squeezed + 2) * 0x1p19F, 0x1p21F - 1)));
  };
  return cell(point.x) << 2 | cell(point.y) << 1 | cell(point.z);
}

}  // namespace rayface
