#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "backend/tabulate.hpp"
#include "io/table/columns_of.hpp"
#include "query/sun/directions.hpp"
#include "rayface/sun.hpp"

namespace rayface {
namespace {

std::string iso_text(std::chrono::local_seconds time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format("{}T{:02}:{:02}:{:02}", date_text(std::chrono::year_month_day(day)),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

}  // namespace

Table sun_table(const Scene& scene, const Sunlight& light, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, light.two_sided,
                          scene.open_areas(light.two_sided));
  std::vector<Column> columns;
  const auto add = [&](std::string name, std::vector<double> values) {
    if (!values.empty()) columns.push_back({std::move(name), surfaces.mean(std::move(values))});
  };
  add("sun_hours", light.sun_hours);
  add("sunlit", light.sunlit);
  add("exposure", light.exposure);
  add("sky_view", light.sky_view);
  add("ground_view", light.ground_view);
  int patch = 0;
  for (std::vector<double>& values : columns_of(light.sky_patches, kSkyPatches, 0, kSkyPatches)) {
    add(fmt::format("sky_{}", ++patch), std::move(values));
  }
  return surfaces.table(std::move(columns));
}

Table sun_path_table(std::span<const SunDirection> directions, const Compass& compass) {
  const auto column = [&](auto of_direction) {
    return tabulate(directions.size(), [&](std::size_t i) { return of_direction(directions[i]); });
  };
  Table table;
  table.add("direction", counting_to<std::int64_t>(directions.size()));
  if (std::ranges::any_of(directions, [](const auto& one) { return one.time.has_value(); })) {
    const auto time = [](const SunDirection& one) { return one.time ? iso_text(*one.time) : ""; };
    table.add("time", one_name_a_row(column(time)));
  }
  table.add("azimuth", column([&](auto& one) { return compass.position(one.toward).azimuth; }));
  table.add("altitude", column([&](auto& one) { return compass.position(one.toward).altitude; }));
  for (const int axis : {0, 1, 2}) {
    table.add({"xyz"[axis]}, column([&](auto& one) { return unit(one.toward)[axis]; }));
  }
  table.add("hours", column([](auto& one) { return one.hours; }));
  table.add("weight", column([](auto& one) { return one.weight; }));
  return table;
}

}  // namespace rayface
