#pragma once

#include "kernels/sun/sun_batch.hpp"

namespace rayface {

/// What some rays of one row add up to, in the units of `Sun`.
struct SunSums {
  std::uint64_t traced = 0, ticks = 0, exposure = 0;

  RF_INLINE void add_lit(const Sun& sun, float cosine) {
    ticks += sun.ticks;
    exposure += static_cast<std::int64_t>(sun.gain * cosine);
  }
};

/// The lit rays of one row in one direction, and their cosines in fixed point.
struct DirectionSums {
  std::uint64_t lit = 0, cosines = 0;
};

/// The counters behind `Sunlight`, with a row for each emitter of a ray batch.
struct SunTally {
  SunSums* rows;
  /// Rows × `directions`, or null.
  DirectionSums* by_direction;
  std::uint64_t directions;
  /// A cosine of 1 in `by_direction`.
  float full_cosine;

  RF_INLINE void add(std::uint64_t row, const SunSums& sums) const {
    atomic_add(rows[row].traced, sums.traced);
    if (sums.ticks > 0) atomic_add(rows[row].ticks, sums.ticks);
    if (sums.exposure > 0) atomic_add(rows[row].exposure, sums.exposure);
  }

  RF_INLINE void record_lit(std::uint64_t row, const Sun& sun, float cosine) const {
    if (by_direction == nullptr) return;
    DirectionSums& sums = by_direction[row * directions + sun.number];
    atomic_add(sums.lit, std::uint64_t{1});
    atomic_add(sums.cosines, static_cast<std::uint64_t>(full_cosine * cosine));
  }
};

}  // namespace rayface
