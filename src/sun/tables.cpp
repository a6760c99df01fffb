#include <fmt/core.h>

#include <algorithm>

#include "rayface/sun.hpp"
#include "sun/directions.hpp"

namespace rayface {
namespace {

template <class Make>
auto tabulate(std::size_t count, Make make) {
  std::vector<decltype(make(count))> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = make(i);
  return values;
}

/// One column of a row-major matrix.
template <class T>
std::vector<double> column_of(const std::vector<T>& matrix, std::size_t column, std::size_t width) {
  return tabulate(matrix.size() / width,
                  [&](std::size_t row) -> double { return matrix[row * width + column]; });
}

template <class T>
Values<T> rows_at(const Values<T>& values, std::span<const std::uint32_t> rows) {
  return Values(tabulate(rows.size(), [&](std::size_t i) { return values[rows[i]]; }));
}

Text rows_at(const Text& text, std::span<const std::uint32_t> rows) {
  return {text.names, rows_at(text.of_row, rows)};
}

std::string iso_text(std::chrono::local_seconds time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format("{}T{:02}:{:02}:{:02}", date_text(std::chrono::year_month_day(day)),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

}  // namespace

Table sun_table(const Scene& scene, const Sunlight& light, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, light.two_sided);
  std::vector<Column> columns;
  const auto add = [&](std::string name, std::vector<double> values) {
    if (!values.empty()) columns.push_back({std::move(name), surfaces.mean(std::move(values))});
  };
  add("sun_hours", light.sun_hours);
  add("sunlit", light.sunlit);
  add("exposure", light.exposure);
  add("sky_view", light.sky_view);
  add("ground_view", light.ground_view);
  for (std::size_t patch = 0; patch < kSkyPatches; ++patch) {
    add(fmt::format("sky_{}", patch + 1), column_of(light.sky_patches, patch, kSkyPatches));
  }
  return surfaces.table(std::move(columns));
}

Table per_direction_table(const Scene& scene, const Sunlight& light, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, light.two_sided);
  const std::size_t count =
      light.sunlit_by_direction.size() / std::max<std::size_t>(light.sunlit.size(), 1);
  std::vector<std::uint32_t> rows;
  std::vector<std::int64_t> directions;
  std::vector<float> sunlit;
  std::vector<float> exposure;
  for (std::size_t direction = 0; direction < count; ++direction) {
    const auto shares = surfaces.mean(column_of(light.sunlit_by_direction, direction, count));
    const auto cosines = surfaces.mean(column_of(light.exposure_by_direction, direction, count));
    for (std::uint32_t row = 0; row < shares.size(); ++row) {
      if (shares[row] == 0) continue;
      rows.push_back(row);
      directions.push_back(static_cast<std::int64_t>(direction));
      sunlit.push_back(static_cast<float>(shares[row]));
      exposure.push_back(static_cast<float>(cosines[row]));
    }
  }

  Table table;
  table.add("direction", Values(std::move(directions)));
  const Table names = surfaces.table({});
  for (const auto& [name, cells] : names.columns()) {
    if (name != "patch" && name != "face" && name != "surface" && name != "side") continue;
    table.add(name,
              std::visit([&](const auto& all) -> Cells { return rows_at(all, rows); }, cells));
  }
  table.add("sunlit", Values(std::move(sunlit)));
  table.add("exposure", Values(std::move(exposure)));
  return table;
}

Table sun_path_table(std::span<const SunDirection> directions, const Compass& compass) {
  const auto column = [&](auto of_direction) {
    return Values(
        tabulate(directions.size(), [&](std::size_t i) { return of_direction(directions[i]); }));
  };
  const auto numbers = [&]<class T>(T /*type*/) {
    return Values(tabulate(directions.size(), [](std::size_t i) { return static_cast<T>(i); }));
  };
  Table table;
  table.add("direction", numbers(std::int64_t{}));
  if (std::ranges::any_of(directions, [](const auto& one) { return one.time.has_value(); })) {
    const auto time = [](const SunDirection& one) { return one.time ? iso_text(*one.time) : ""; };
    table.add("time", Text{column(time), numbers(std::uint32_t{})});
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
