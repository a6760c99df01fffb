#include "rayface/sun_path.hpp"

#include <fmt/core.h>

#include <cmath>

#include "query/sun/ephemeris.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using std::chrono::seconds;
using std::chrono::sys_days;
using std::chrono::sys_seconds;

struct Interval {
  sys_seconds start, end;
};

void check(const Period& period) {
  check_date(period.first);
  check_date(period.last);
  if (period.last < period.first) throw InputError("the last day is before the first");
  if (period.start < 0s || period.end > 24h || period.end < period.start) {
    throw InputError("the hours of a day must run forward, between 00:00 and 24:00");
  }
  if (period.time_zone && std::chrono::abs(*period.time_zone) > 15h) {
    throw InputError("the time zone is more than 15 hours from UTC");
  }
  const seconds step = step_of(period);
  if (step < 1s || step > 24h) throw InputError("the step must be from a second to a day");
  const auto steps =
      static_cast<std::size_t>(length_of(period).count() * ((period.end - period.start) / step));
  if (steps > kMaxSunDirections) {
    throw InputError(fmt::format("{} steps is past the limit of {}; take longer ones", steps,
                                 kMaxSunDirections));
  }
}

/// The first second after `before` in which the sun has risen or set. It has by `after`.
sys_seconds crossing(Ephemeris& sun, sys_seconds before, sys_seconds after, bool rises) {
  while (after - before > 1s) {
    const sys_seconds middle = before + (after - before) / 2;
    ((sun.at(middle).altitude > 0) == rises ? after : before) = middle;
  }
  return after;
}

/// The parts of a day's hours in which the sun is up. Near a pole there may be two.
std::vector<Interval> daylight(Ephemeris& sun, Interval hours) {
  // In a day that slips between two looks, the sun stays within 0.01° of the horizon.
  constexpr seconds kBetweenLooks = 15min;
  std::vector<Interval> parts;
  bool was_up = sun.at(hours.start).altitude > 0;
  if (was_up) parts.push_back(hours);
  for (sys_seconds last = hours.start; last < hours.end; last += kBetweenLooks) {
    const sys_seconds next = std::min(last + kBetweenLooks, hours.end);
    const bool is_up = sun.at(next).altitude > 0;
    if (is_up && !was_up) parts.push_back({crossing(sun, last, next, true), hours.end});
    if (was_up && !is_up) parts.back().end = crossing(sun, last, next, false);
    was_up = is_up;
  }
  return parts;
}

}  // namespace

days length_of(const Period& period) {
  return sys_days(period.last) - sys_days(period.first) + days(1);
}

seconds step_of(const Period& period) {
  return period.step.value_or(length_of(period) <= days(31) ? 10min : 60min);
}

std::chrono::minutes time_zone_of(const Period& period, const Place& place) {
  constexpr double kDegreesPerHour = 15;
  return period.time_zone.value_or(
      std::chrono::hours(std::lround(place.longitude / kDegreesPerHour)));
}

std::vector<SunDirection> sun_path(const Place& place, const Period& period,
                                   const Compass& compass) {
  Ephemeris sun(place);
  check(period);
  const seconds step = step_of(period);
  const seconds zone = time_zone_of(period, place);

  std::vector<SunDirection> path;
  const auto add = [&](sys_seconds time, seconds length) {
    const SkyPosition position = sun.at(time);
    if (position.altitude <= 0) return;
    path.push_back({.toward = compass.toward(position),
                    .hours = static_cast<double>(length / 1.0h),
                    .time = std::chrono::local_seconds(time.time_since_epoch() + zone)});
  };
  for (sys_days day = period.first; day <= sys_days(period.last); day += days(1)) {
    const Interval hours{day - zone + period.start, day - zone + period.end};
    if (hours.start == hours.end) add(hours.start, step);
    for (const Interval& part : daylight(sun, hours)) {
      for (sys_seconds start = part.start; start < part.end;) {
        const sys_seconds end = std::min(start + step - (start - hours.start) % step, part.end);
        add(start + (end - start) / 2, end - start);
        start = end;
      }
    }
  }
  return path;
}

}  // namespace rayface
