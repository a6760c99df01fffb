#pragma once

#include "kernels/sun/tregenza.hpp"

namespace rayface {

/// Counts the rays of a ray batch that escape, by where they go. Each emitter has a row of bins:
/// the ground, and then the sky, whole or in patches.
struct SkyTally {
  std::uint64_t* counts;
  Vec3f up;
  /// Null for the whole sky.
  const TregenzaSky* sky;

  static constexpr std::uint32_t kGround = 0;
  static constexpr std::uint32_t kMaxBins = 1 + TregenzaSky::kPatches;

  [[nodiscard]] RF_INLINE std::uint32_t bins() const { return sky != nullptr ? kMaxBins : 2; }

  [[nodiscard]] RF_INLINE std::uint32_t bin_of(const Vec3f& direction) const {
    const float height = dot(direction, up);
    const std::uint32_t patch = sky != nullptr && height > 0 ? sky->patch_of(direction, height) : 0;
    return height > 0 ? 1 + patch : kGround;
  }

  RF_INLINE void add(std::uint64_t row, std::uint32_t bin, std::uint64_t rays) const {
    atomic_add(counts[row * bins() + bin], rays);
  }
};

}  // namespace rayface
