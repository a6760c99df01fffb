#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/read/csv_table.hpp"
#include "io/read/text.hpp"
#include "query/sun/directions.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

using read::CsvTable;
using ReadCells = std::function<Point(const CsvTable::Row&)>;

constexpr std::string_view kAzimuth = "azimuth|solar_azimuth|sun_azimuth";
constexpr std::string_view kAltitude =
    "altitude|apparent_elevation|elevation|solar_altitude|sun_altitude|solar_elevation";

/// Reads an angle in degrees, unless its heading says radians.
auto angle_column(const CsvTable& table, std::string_view name) {
  const CsvTable::Column column = table.column(name, {"deg", "degrees", "°", "rad", "radians"});
  const double factor = column.unit.starts_with("rad") ? 1 / kDegree : 1;
  return [=](const CsvTable::Row& row) { return row.number(column) * factor; };
}

ReadCells angle_reader(const CsvTable& table, const Compass& compass) {
  const std::string units = table.column(kAzimuth).unit + '|' + table.column(kAltitude).unit;
  if (units.starts_with("|rad") || (units.starts_with("rad") && units.ends_with('|'))) {
    read::fail(table.name(),
               "only one angle is marked as radians; put (rad) or (deg) after both headings");
  }
  return [compass, azimuth = angle_column(table, kAzimuth),
          altitude = angle_column(table, kAltitude)](const CsvTable::Row& row) {
    const SkyPosition position{azimuth(row), altitude(row)};
    if (std::abs(position.altitude) > 90 + 1e-3) {
      row.fail(fmt::format("an altitude of {}° is not from -90 to 90", position.altitude));
    }
    return compass.toward(position);
  };
}

/// In degrees, such a sun would never leave one small spot just above the northern horizon.
void refuse_unmarked_radians(const CsvTable& table, std::span<const SunDirection> directions,
                             const Compass& compass) {
  const auto is_small = [&](const SunDirection& direction) {
    const auto [azimuth, altitude] = compass.position(direction.toward);
    return std::abs(std::remainder(azimuth, 360)) < 6.3 && std::abs(altitude) < 1.6;
  };
  if (!table.column(kAltitude).unit.empty() || !std::ranges::all_of(directions, is_small)) return;
  throw InputError(fmt::format(
      "{}: the angles look like radians; put (rad) or (deg) after both headings", table.name()));
}

ReadCells vector_reader(const CsvTable& table) {
  return [xyz = table.vector({"x", "y", "z"})](const CsvTable::Row& row) {
    return Point{row.number(xyz[0]), row.number(xyz[1]), row.number(xyz[2])};
  };
}

}  // namespace

std::vector<SunDirection> read_sun_directions(const std::filesystem::path& path,
                                              const Compass& compass) {
  // Angles come first, since they hold for any compass.
  const CsvTable table(path, {{kAzimuth, kAltitude}, {"x", "y", "z"}});
  const bool in_angles = table.header() == 0;
  const ReadCells toward = in_angles ? angle_reader(table, compass) : vector_reader(table);
  const auto hours = table.find_beyond_doubt("hours|duration", {"h", "hr", "hours"});
  const auto weight = table.find_beyond_doubt("weight|weights|dni");

  std::vector<SunDirection> directions;
  table.for_each_row([&](const CsvTable::Row& row) {
    if (directions.size() == kMaxSunDirections) {
      row.fail(fmt::format("the directions are past the limit of {}", kMaxSunDirections));
    }
    directions.push_back(
        {toward(row), hours ? row.number(*hours) : 1, weight ? row.number(*weight) : 1});
    if (const char* fault = fault_of(directions.back())) row.fail(fault);
  });
  if (in_angles) refuse_unmarked_radians(table, directions, compass);
  if (std::ranges::none_of(directions, [&](const auto& one) { return is_by_day(one, compass); })) {
    throw InputError(fmt::format(
        "{}: the sun is always below the horizon{}", table.name(),
        in_angles ? ""
                  : fmt::format("; x,y,z must point to the sun, and {} is taken to be up",
                                compass.up == Up::y ? "y" : "z")));
  }
  return directions;
}

}  // namespace rayface
