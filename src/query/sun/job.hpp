#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/tally/sky_tally.hpp"
#include "kernels/tally/sun_tally.hpp"
#include "rayface/sun.hpp"

namespace rayface {

/// Turns amounts into whole numbers and back, as finely as lets their sum fit 63 bits. The unit is
/// a power of two, so an hour or a quarter is held exactly.
class FixedPoint {
 public:
  /// For sums of at most `times` × `total`.
  FixedPoint(double total, std::uint64_t times);

  [[nodiscard]] double encode(double amount) const;
  [[nodiscard]] double decode(double number) const;

 private:
  int exponent_;
};

/// The arguments of `sun`, checked and in the form that rays need.
struct SunJob {
  /// Throws InputError as `sun` says.
  SunJob(std::size_t face_count, std::span<const SunDirection> all, const Compass& compass,
         const SunOptions& asked);

  [[nodiscard]] std::uint64_t rows() const { return faces.size() * (options.two_sided ? 2 : 1); }

  const SunOptions& options;
  std::vector<std::uint32_t> faces;
  /// From each row toward each sun.
  std::uint64_t rays;
  /// By night as well as by day.
  std::size_t directions;
  /// The directions by day.
  std::vector<Sun> suns;
  double daylight_hours = 0;
  /// `daylight_hours` as the suns' ticks add up.
  std::uint64_t daylight_ticks = 0;
  FixedPoint hours{0, 1}, exposure{0, 1};
  Vec3f up;
  TregenzaSky sky;
};

// Turn a batch's counters into rows, and append those to the columns of a result.
void append_sun_rows(const SunJob& job, std::span<const SunSums> rows, Sunlight& light);
void append_sky_rows(const SunJob& job, std::span<const std::uint64_t> counts, std::size_t bins,
                     Sunlight& light);

}  // namespace rayface
