// What makes a direction to the sun valid, and when it is up.
#pragma once

#include <numbers>

#include "rayface/sun_path.hpp"

namespace rayface {

inline constexpr double kDegree = std::numbers::pi / 180;

/// What is wrong with a direction, or null.
[[nodiscard]] const char* fault_of(const SunDirection& direction);

/// Whether the sun is on or above the horizon.
[[nodiscard]] bool is_by_day(const SunDirection& direction, const Compass& compass);

/// A finite vector that is not zero, at unit length.
[[nodiscard]] Point unit(const Point& vector);

}  // namespace rayface
