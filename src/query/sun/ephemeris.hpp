#pragma once

#include <chrono>

#include "kernels/math/vec3.hpp"
#include "rayface/sun_path.hpp"

namespace rayface {

using Moment = std::chrono::sys_time<std::chrono::duration<double>>;

/// Where the sun is seen from one place. Times on the same day as the last are quick.
class Ephemeris {
 public:
  /// Throws InputError for a place that is not on Earth.
  explicit Ephemeris(const Place& place);

  [[nodiscard]] SkyPosition at(Moment time);

 private:
  Place place_;
  /// From the Earth's centre to the sun, in au, at the start and the end of `day_`.
  std::chrono::sys_days day_ = std::chrono::sys_days::min();
  Vec3d start_{}, end_{};
};

/// Throws InputError unless the date exists, in a year for which the ephemeris holds.
void check_date(std::chrono::year_month_day date);

}  // namespace rayface
