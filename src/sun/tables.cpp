#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "exec/threads.hpp"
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

/// Some columns of a row-major matrix. Taking many at once reads each cache line only once.
template <class T>
std::vector<std::vector<double>> columns_of(const std::vector<T>& matrix, std::size_t width,
                                            std::size_t first, std::size_t end) {
  const std::size_t rows = matrix.size() / width;
  std::vector columns(end - first, std::vector<double>(rows));
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = first; i < end; ++i) columns[i - first][row] = matrix[row * width + i];
  }
  return columns;
}

/// A row of `Surfaces` that has sun in one direction.
struct LitRow {
  std::uint32_t direction, row;
  float sunlit, exposure;
};

std::vector<LitRow> lit_rows(const Surfaces& surfaces, const Sunlight& light) {
  constexpr std::size_t kAtOnce = 16;
  const std::size_t count =
      light.sunlit_by_direction.size() / std::max<std::size_t>(light.sunlit.size(), 1);
  std::vector<std::vector<LitRow>> parts((count + kAtOnce - 1) / kAtOnce);
  tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t part) {
    const std::size_t first = part * kAtOnce;
    const std::size_t end = std::min(first + kAtOnce, count);
    auto sunlit = columns_of(light.sunlit_by_direction, count, first, end);
    auto exposure = columns_of(light.exposure_by_direction, count, first, end);
    for (auto direction = static_cast<std::uint32_t>(first); direction < end; ++direction) {
      const Values<double> shares = surfaces.mean(std::move(sunlit[direction - first]));
      const Values<double> cosines = surfaces.mean(std::move(exposure[direction - first]));
      for (std::uint32_t row = 0; row < shares.size(); ++row) {
        if (shares[row] == 0) continue;
        parts[part].push_back(
            {direction, row, static_cast<float>(shares[row]), static_cast<float>(cosines[row])});
      }
    }
  });
  std::vector<LitRow> all;
  for (auto& part : parts) std::ranges::copy(std::exchange(part, {}), std::back_inserter(all));
  return all;
}

template <class T>
Values<T> rows_at(const Values<T>& values, std::span<const LitRow> rows) {
  return Values(tabulate(rows.size(), [&](std::size_t i) { return values[rows[i].row]; }));
}

Text rows_at(const Text& text, std::span<const LitRow> rows) {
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
  int patch = 0;
  for (std::vector<double>& values : columns_of(light.sky_patches, kSkyPatches, 0, kSkyPatches)) {
    add(fmt::format("sky_{}", ++patch), std::move(values));
  }
  return surfaces.table(std::move(columns));
}

Table per_direction_table(const Scene& scene, const Sunlight& light, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, light.two_sided);
  const std::vector<LitRow> rows =
      with_threads(scene.options().threads, [&] { return lit_rows(surfaces, light); });
  const auto column = [&](auto of_row) {
    return Values(tabulate(rows.size(), [&](std::size_t i) { return of_row(rows[i]); }));
  };

  Table table;
  table.add("direction", column([](const LitRow& row) -> std::int64_t { return row.direction; }));
  const Table names = surfaces.table({});
  for (const auto& [name, cells] : names.columns()) {
    if (name != "patch" && name != "face" && name != "surface" && name != "side") continue;
    table.add(name,
              std::visit([&](const auto& all) -> Cells { return rows_at(all, rows); }, cells));
  }
  table.add("sunlit", column([](const LitRow& row) { return row.sunlit; }));
  table.add("exposure", column([](const LitRow& row) { return row.exposure; }));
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
