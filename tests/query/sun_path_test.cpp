// Where the sun stands, and which way a mesh lies.
#include "rayface/sun_path.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "rayface/error.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using namespace std::chrono;
using testing::DoubleNear;
using testing::Pointwise;

constexpr Compass kZIsUp{Up::z};
constexpr Place kMunich{48.137, 11.575};
constexpr Place kSvalbard{78.22, 15.63};

double daylight(const Place& place, const Period& period) {
  double sum = 0;
  for (const SunDirection& direction : sun_path(place, period, kZIsUp)) sum += direction.hours;
  return sum;
}

Period one_day(year_month_day date) { return {date, date}; }

// Reda and Andreas, "Solar Position Algorithm for Solar Radiation Applications", NREL/TP-560-34302.
TEST(SunPosition, MatchesTheExampleOfNrelsAlgorithm) {
  const Place golden{39.742476, -105.1786, 820, 11};
  const SkyPosition position = sun_position(golden, sys_days(2003y / 10 / 17) + 19h + 30min + 30s);
  EXPECT_NEAR(90 - position.altitude, 50.11162, 3e-4);
  EXPECT_NEAR(position.azimuth, 194.34024, 3e-4);

  const seconds local = 12h + 30min + 30s;
  const auto path = sun_path(golden, {2003y / 10 / 17, 2003y / 10 / 17, local, local}, kZIsUp);
  ASSERT_EQ(path.size(), 1);
  EXPECT_EQ(path[0].toward, kZIsUp.toward(position));
  EXPECT_EQ(path[0].time, local_days(2003y / 10 / 17) + local);
}

TEST(SunPosition, IsNorthAtNoonInTheSouth) {
  const SkyPosition noon = sun_position({-33.87, 151.21}, sys_days(2025y / 6 / 21) + 1h + 57min);
  EXPECT_NEAR(std::remainder(noon.azimuth, 360), 0, 0.2);
  EXPECT_NEAR(noon.altitude, 90 - 33.87 - 23.44, 0.05);
}

TEST(SunPath, HoursAddUpToTheLengthOfTheDayWhateverTheStep) {
  // Without air, the sun is up while the cosine of its hour angle is above -tan(lat) tan(dec).
  const double degree = std::acos(-1) / 180;
  const double half_day = std::acos(-std::tan(48.137 * degree) * std::tan(23.437 * degree));
  for (const minutes step : {1min, 7min, 60min, 180min}) {
    Period solstice = one_day(2025y / 6 / 21);
    solstice.step = step;
    EXPECT_NEAR(daylight({48.137, 11.575, 0}, solstice), half_day / degree * 2 / 15, 0.01);
  }
}

TEST(SunPath, HasPolarDayAndNight) {
  EXPECT_NEAR(daylight(kSvalbard, one_day(2025y / 6 / 21)), 24, 1e-9);
  EXPECT_TRUE(sun_path(kSvalbard, one_day(2025y / 12 / 21), kZIsUp).empty());
  EXPECT_NEAR(daylight({-90, 0}, one_day(2025y / 12 / 21)), 24, 1e-9);
}

TEST(SunPath, KnowsLeapYears) {
  const auto days_from_february_28 = [](year y) {
    return daylight({-90, 0}, {y / 2 / 28, y / 3 / 1}) / 24;
  };
  EXPECT_NEAR(days_from_february_28(2024y), 3, 1e-9);
  EXPECT_NEAR(days_from_february_28(2025y), 2, 1e-9);
  EXPECT_NEAR(days_from_february_28(2000y), 3, 1e-9);
  EXPECT_NEAR(days_from_february_28(2100y), 2, 1e-9);
  EXPECT_THROW(daylight(kMunich, one_day(2025y / 2 / 29)), InputError);
}

TEST(SunPath, KeepsToTheHoursOfItsClock) {
  Period morning{2025y / 3 / 20, 2025y / 3 / 21, 9h, 11h + 30min, 1h};
  const auto path = sun_path(kMunich, morning, kZIsUp);
  ASSERT_EQ(path.size(), 6);
  EXPECT_EQ(path[2].hours, 0.5);
  EXPECT_EQ(path[3].time, local_days(2025y / 3 / 21) + 9h + 30min);
  const auto at = [](seconds utc) {
    return kZIsUp.toward(sun_position(kMunich, sys_days(2025y / 3 / 20) + utc));
  };
  EXPECT_EQ(path[0].toward, at(8h + 30min));
  morning.time_zone = 2h + 30min;
  EXPECT_EQ(sun_path(kMunich, morning, kZIsUp)[0].toward, at(7h));
}

TEST(SunPath, RefusesWhatIsNoPlaceOrPeriod) {
  const year_month_day day = 2025y / 6 / 21;
  for (const Place& place : {Place{91, 0}, Place{0, -181}, Place{NAN, 0}, Place{0, 0, 101325}}) {
    EXPECT_THROW(daylight(place, one_day(day)), InputError);
  }
  for (const Period& period :
       {Period{day, 2025y / 6 / 20}, one_day(25y / 6 / 21), Period{day, day, 15h, 9h},
        Period{day, day, 0h, 25h}, Period{day, day, 0h, 24h, 0s},
        Period{day, day, 0h, 24h, 1h, 60h}, Period{day, 2026y / 6 / 21, 0h, 24h, 1s}}) {
    EXPECT_THROW(daylight(kMunich, period), InputError);
  }
}

TEST(Compass, PutsNorthAndEastWhereTheManualSays) {
  EXPECT_EQ(kZIsUp.toward({0, 0}), (Point{0, 1, 0}));
  EXPECT_EQ(kZIsUp.toward({90, 0}), (Point{1, 0, 0}));
  EXPECT_EQ(Compass{Up::y}.toward({0, 0}), (Point{0, 0, -1}));
  EXPECT_EQ(Compass{Up::y}.toward({90, 0}), (Point{1, 0, 0}));
  EXPECT_EQ(Compass{Up::y}.toward({123, 90}), (Point{0, 1, 0}));
  EXPECT_EQ((Compass{Up::z, 90}.toward({0, 0})), (Point{-1, 0, 0}));

  const Compass turned{Up::y, -37};
  const auto [azimuth, altitude] = turned.position(turned.toward({301, 12}));
  EXPECT_THAT((std::array{azimuth, altitude}), Pointwise(DoubleNear(1e-12), {301, 12}));
}

Shape with_y_up(const Shape& shape) {
  return shape.mapped([](const Vec3d& p) { return Vec3d{p.x, p.z, -p.y}; });
}

TEST(GuessUp, ReadsSitesHillsAndPlumbWalls) {
  const Shape site = square(100) + cuboid({0, 0, 0}, {10, 10, 60});
  const Shape hill = square(2, 0, 8).mapped([](const Vec3d& p) {
    return Vec3d{p.x, p.y, 1 - (p.x * p.x + p.y * p.y) / 2};
  });
  const Shape tower = prism(disc(1, 0, 7).faces[0], 5);
  for (const Shape& shape : {site, hill, tower}) {
    EXPECT_EQ(guess_up(shape), Up::z);
    EXPECT_EQ(guess_up(with_y_up(shape).scaled(1e-6)), Up::y);
  }
  EXPECT_EQ(guess_up(sample_scene("cornell_box")), Up::y);
  EXPECT_EQ(guess_up(sample_scene("neighbourhood")), Up::z);
}

TEST(GuessUp, SaysNothingWhereTheShapeDoesNot) {
  for (const Shape& shape : {unit_room(), square(1), with_y_up(square(1)), sphere(1, 16)}) {
    EXPECT_EQ(guess_up(shape), std::nullopt);
  }
}

}  // namespace
}  // namespace rayface::test
