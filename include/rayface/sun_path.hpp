#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rayface/mesh.hpp"
#include "rayface/table.hpp"
#include "rayface/up.hpp"

// Where the sun stands: the directions that `sun` takes. All angles are in degrees.

namespace rayface {

inline constexpr std::size_t kMaxSunDirections = 10'000'000;

struct SkyPosition {
  /// Clockwise from north: east is 90.
  double azimuth = 0;
  /// Above the horizon.
  double altitude = 0;
};

/// How a mesh lies in the world. East is +x, and north is +y if z is up and -z if y is up.
struct Compass {
  Up up;
  /// Turns north, and east with it, anticlockwise as seen from above.
  double north = 0;

  /// The unit vector, in the mesh's coordinates, that points there.
  [[nodiscard]] Point toward(SkyPosition position) const;
  [[nodiscard]] SkyPosition position(const Point& toward) const;
};

struct Place {
  /// North and east are positive.
  double latitude = 0, longitude = 0;
  /// The air, in hPa and °C, lifts the sun by half a degree at the horizon. 0 hPa stands for none.
  double pressure = 1013.25, temperature = 12;
};

/// Where the sun's centre is seen. Throws InputError for a place that is not on Earth or a year
/// outside 1000 to 3000.
[[nodiscard]] SkyPosition sun_position(const Place& place, std::chrono::sys_seconds time);

/// The same hours of each of a range of days.
struct Period {
  /// Both are included.
  std::chrono::year_month_day first, last;
  /// Times of day. If they are equal, that moment stands for one step.
  std::chrono::seconds start{0}, end = std::chrono::hours(24);
  /// If unset, 10 minutes for up to 31 days and an hour for more.
  std::optional<std::chrono::seconds> step{};
  /// How far the clock is ahead of UTC. If unset, the whole hours nearest to the longitude.
  std::optional<std::chrono::minutes> time_zone{};
};

[[nodiscard]] std::chrono::days length_of(const Period& period);

/// The step and the time zone that a period takes.
[[nodiscard]] std::chrono::seconds step_of(const Period& period);
[[nodiscard]] std::chrono::minutes time_zone_of(const Period& period, const Place& place);

struct SunDirection {
  /// From the scene to the sun, in the mesh's coordinates, of any length.
  Point toward{};
  /// How long the sun stands there.
  double hours = 1;
  /// Multiplies the exposure. The direct normal irradiance in W/m² makes that Wh/m².
  double weight = 1;
  /// On the period's clock, if the direction comes from one.
  std::optional<std::chrono::local_seconds> time{};
};

/// The sun in the middle of each step of a period in which it is up. Steps are cut at sunrise and
/// sunset, so their hours add up to the length of the day. A polar night has none. Throws
/// InputError for an invalid place or period, or one of more than kMaxSunDirections steps.
[[nodiscard]] std::vector<SunDirection> sun_path(const Place& place, const Period& period,
                                                 const Compass& compass);

/// Reads CSV with `x,y,z` or `azimuth,altitude`, and optionally `hours` and `weight`. Throws
/// InputError, naming the file, the line and the cause, also if the sun is never up.
[[nodiscard]] std::vector<SunDirection> read_sun_directions(const std::filesystem::path& path,
                                                            const Compass& compass);

/// As ISO 8601 has it: `2025-03-21`.
[[nodiscard]] std::string date_text(std::chrono::year_month_day date);

/// `direction,time,azimuth,altitude,x,y,z,hours,weight`, without `time` if there is none.
[[nodiscard]] Table sun_path_table(std::span<const SunDirection> directions,
                                   const Compass& compass);

}  // namespace rayface
