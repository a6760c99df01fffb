#include "query/sun/ephemeris.hpp"

#include <erfa.h>
#include <erfam.h>
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "query/sun/directions.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

using std::chrono::days;
using Days = std::chrono::duration<double, days::period>;

constexpr double kJulianDateOf1970 = 2440587.5;

/// From the Earth's centre to the apparent sun, in au, on the equator of date.
Vec3d geocentric_sun(std::chrono::sys_days day) {
  // Terrestrial time's lead on UTC since 2017. A minute more or less moves the sun by 0.0007°.
  constexpr Days kLead = std::chrono::duration<double>(69.184);
  const double date = (day.time_since_epoch() + kLead).count();

  // NOLINTBEGIN(modernize-avoid-c-arrays): ERFA takes these.
  double heliocentric[2][3];
  double barycentric[2][3];
  double to_equator[3][3];
  // NOLINTEND(modernize-avoid-c-arrays)
  eraEpv00(kJulianDateOf1970, date, heliocentric, barycentric);
  eraC2i00b(kJulianDateOf1970, date, to_equator);

  Point sun{};
  Point velocity{};
  const double distance = eraPm(heliocentric[0]);
  eraSxp(-1 / distance, heliocentric[0], sun.data());
  eraSxp(1 / ERFA_DC, barycentric[1], velocity.data());
  const double contraction = std::sqrt(1 - eraPdp(velocity.data(), velocity.data()));
  Point seen{};
  eraAb(sun.data(), velocity.data(), distance, contraction, seen.data());
  eraRxp(to_equator, seen.data(), sun.data());
  return bit_cast<Vec3d>(sun) * distance;
}

/// By Sæmundsson's formula (1986), which unlike ERFA's holds down to the horizon.
double refraction(double altitude, const Place& place) {
  const double above = std::max(altitude, -1.0);
  const double minutes = 1.02 / std::tan((above + 10.3 / (above + 5.11)) * kDegree);
  return std::max(minutes, 0.0) / 60 * place.pressure / 1010 * 283 / (273 + place.temperature);
}

void require_within(const char* what, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("a {} of {} is not from {} to {}", what, value, least, most));
}

}  // namespace

Ephemeris::Ephemeris(const Place& place) : place_(place) {
  require_within("latitude", place.latitude, -90, 90);
  require_within("longitude", place.longitude, -180, 180);
  require_within("pressure in hPa", place.pressure, 0, 1200);
  require_within("temperature in °C", place.temperature, -100, 100);
}

SkyPosition Ephemeris::at(Moment time) {
  const auto day = std::chrono::floor<days>(time);
  if (day != day_) {
    start_ = day - days(1) == day_ ? end_ : geocentric_sun(day);
    end_ = geocentric_sun(day + days(1));
    day_ = day;
  }
  // The sun moves a degree a day, and a straight line follows it to 0.0002°.
  const Vec3d sun = start_ + (end_ - start_) * Days(time - day).count();
  const double rotation = eraEra00(kJulianDateOf1970, Days(time.time_since_epoch()).count());
  const double hour_angle = rotation + place_.longitude * kDegree - std::atan2(sun.y, sun.x);
  const double declination = std::asin(sun.z / length(sun));
  double azimuth = 0;
  double altitude = 0;
  eraHd2ae(hour_angle, declination, place_.latitude * kDegree, &azimuth, &altitude);

  constexpr double kEarthRadius = 6.371e6 / ERFA_DAU;
  const double from_surface =
      (altitude - kEarthRadius / length(sun) * std::cos(altitude)) / kDegree;
  return {azimuth / kDegree, from_surface + refraction(from_surface, place_)};
}

std::string date_text(std::chrono::year_month_day date) {
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

void check_date(std::chrono::year_month_day date) {
  require_within("year", static_cast<int>(date.year()), 1000, 3000);
  if (!date.ok()) throw InputError("there is no date " + date_text(date));
}

SkyPosition sun_position(const Place& place, std::chrono::sys_seconds time) {
  check_date(std::chrono::floor<days>(time));
  return Ephemeris(place).at(time);
}

}  // namespace rayface
