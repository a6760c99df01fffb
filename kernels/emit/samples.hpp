// The random numbers of a ray: a point of a low-discrepancy table, shifted for its emitter.
#pragma once

#include <cstdint>

#include "kernels/geometry/side.hpp"
#include "kernels/math/hash.hpp"

namespace rayface {

/// A point in the 4-D unit cube, times 2^32: two numbers for a direction, two for an origin.
struct alignas(16) Sample {
  std::uint32_t direction_u, direction_v, origin_u, origin_v;
};

/// Rays past this many go through the table again, with a fresh shift.
inline constexpr std::uint32_t kSamplesPerTile = 1U << 16;

struct Samples {
  /// A full tile, if there are that many rays, followed by the last, partial one.
  const Sample* table;
  std::uint64_t rays;
  std::uint64_t seed;

  /// The XOR shift makes each sample uniform, and keeps the table's strata and its order.
  [[nodiscard]] RF_INLINE Sample at(Emitter emitter, std::uint64_t ray) const {
    const std::uint64_t tile = ray / kSamplesPerTile;
    const bool after_full_tile = tile > 0 && tile == rays / kSamplesPerTile;
    const Sample point = table[ray % kSamplesPerTile + (after_full_tile ? kSamplesPerTile : 0)];
    const std::uint64_t direction = hash(seed, tile << 30 | ordinal(emitter));
    const std::uint64_t origin = hash(direction, 0);
    return {point.direction_u ^ static_cast<std::uint32_t>(direction),
            point.direction_v ^ static_cast<std::uint32_t>(direction >> 32),
            point.origin_u ^ static_cast<std::uint32_t>(origin),
            point.origin_v ^ static_cast<std::uint32_t>(origin >> 32)};
  }
};

/// The middle of one of 2^23 equal steps from 0 to 1.
RF_INLINE float to_unit(std::uint32_t bits) {
  return static_cast<float>(bits >> 8 | 1U) * 0x1p-24F;
}

}  // namespace rayface
