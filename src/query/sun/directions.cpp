#include "query/sun/directions.hpp"

#include <algorithm>
#include <cmath>

#include "rayface/error.hpp"

namespace rayface {
namespace {

/// Exact at right angles, so that a sun due south lights no east wall.
double sine(double degrees) {
  const double turned = std::remainder(degrees, 360);
  return std::abs(turned) == 180 ? 0 : std::sin(turned * kDegree);
}

double cosine(double degrees) { return sine(degrees + 90); }

/// East, north and up, for a compass that is not turned.
Point to_level(const Point& p, Up up) { return up == Up::z ? p : Point{p[0], -p[2], p[1]}; }
Point from_level(const Point& p, Up up) { return up == Up::z ? p : Point{p[0], p[2], -p[1]}; }

}  // namespace

Point Compass::toward(SkyPosition position) const {
  if (!std::isfinite(north)) throw InputError("the angle of north is not a finite number");
  const double azimuth = position.azimuth - north;
  const double level = cosine(position.altitude);
  return from_level({level * sine(azimuth), level * cosine(azimuth), sine(position.altitude)}, up);
}

SkyPosition Compass::position(const Point& toward) const {
  const auto [x, y, height] = to_level(toward, up);
  const double azimuth = std::remainder(std::atan2(x, y) / kDegree + north, 360);
  return {azimuth < 0 ? azimuth + 360 : azimuth, std::atan2(height, std::hypot(x, y)) / kDegree};
}

const char* fault_of(const SunDirection& direction) {
  const auto is_finite = [](double x) { return std::isfinite(x); };
  if (!std::ranges::all_of(direction.toward, is_finite)) return "the direction is not finite";
  if (direction.toward == Point{}) return "the direction is zero";
  if (!is_finite(direction.hours) || direction.hours < 0) return "hours must be 0 or more";
  if (!is_finite(direction.weight) || direction.weight < 0) return "the weight must be 0 or more";
  return nullptr;
}

bool is_by_day(const SunDirection& direction, const Compass& compass) {
  return to_level(direction.toward, compass.up)[2] >= 0;
}

Point unit(const Point& vector) {
  const auto [x, y, z] = vector;
  const double length = std::hypot(x, y, z);
  return {x / length, y / length, z / length};
}

}  // namespace rayface
