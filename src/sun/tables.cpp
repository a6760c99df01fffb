#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "rayface/error.hpp"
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

/// Turns matrices with a row for each side of a face into ones with a row for each of a surface.
class Means {
 public:
  Means(const Scene& scene, const Sunlight& light, GroupBy by)
      : areas_(scene.areas()),
        sides_(light.two_sided ? 2 : 1),
        surface_of_face_(surface_of_face(scene.mesh(), by)) {
    if (std::max(light.sunlit.size(), light.sky_view.size()) != areas_.size() * sides_) {
      throw InputError("a table needs a result with all the faces of its scene");
    }
  }

  /// The means by area, or by face the values themselves, which are borrowed.
  template <class T>
  [[nodiscard]] Values<T> of(const std::vector<T>& values) const {
    if (surface_of_face_.size() == 0) return Values<T>::borrow(values);
    const std::size_t width = values.size() / areas_.size();
    std::vector<double> areas(surface_of_face_.names.size());
    std::vector<double> sums(areas.size() * width);
    for (std::size_t face = 0; face < areas_.size(); ++face) {
      const std::size_t surface = surface_of_face_.of_row[face];
      areas[surface] += areas_[face];
      for (std::size_t i = 0; i < width; ++i) {
        sums[surface * width + i] += areas_[face] * values[face * width + i];
      }
    }
    return Values(tabulate(sums.size(), [&](std::size_t i) {
      return static_cast<T>(areas[i / width] > 0 ? sums[i] / areas[i / width] : 0);
    }));
  }

 private:
  std::span<const double> areas_;
  std::size_t sides_;
  Text surface_of_face_;
};

/// One column of a row-major matrix.
Values<double> column_of(const Values<double>& matrix, std::size_t column, std::size_t width) {
  return Values(tabulate(matrix.size() / width,
                         [&](std::size_t row) { return matrix[row * width + column]; }));
}

std::string iso_text(std::chrono::local_seconds time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

}  // namespace

Table sun_table(const Scene& scene, const Sunlight& light, GroupBy by) {
  const Means means(scene, light, by);
  std::vector<Column> columns;
  const auto add = [&](const char* name, const std::vector<double>& values) {
    if (!values.empty()) columns.push_back({name, column_of(means.of(values), 0, 1)});
  };
  add("sun_hours", light.sun_hours);
  add("sunlit", light.sunlit);
  add("exposure", light.exposure);
  add("sky_view", light.sky_view);
  add("ground_view", light.ground_view);
  const Values<double> patches = means.of(light.sky_patches);
  for (std::size_t patch = 0; patch < kSkyPatches && patches.size() > 0; ++patch) {
    columns.push_back({fmt::format("sky_{}", patch + 1), column_of(patches, patch, kSkyPatches)});
  }
  return Surfaces(scene.mesh(), scene.areas(), by, light.two_sided).table(std::move(columns));
}

Table per_direction_table(const Scene& scene, const Sunlight& light, GroupBy by) {
  const Means means(scene, light, by);
  const Values<float> sunlit = means.of(light.sunlit_by_direction);
  const Values<float> exposure = means.of(light.exposure_by_direction);
  const std::size_t sides = light.two_sided ? 2 : 1;
  const std::size_t directions = light.sunlit_by_direction.size() / sides / scene.areas().size();

  static_assert(kMaxPerDirection <= UINT32_MAX);
  std::vector<std::uint32_t> lit;
  for (std::uint32_t cell = 0; cell < sunlit.size(); ++cell) {
    if (sunlit[cell] > 0) lit.push_back(cell);
  }
  const auto column = [&](auto of_cell) {
    return Values(tabulate(lit.size(), [&](std::size_t row) { return of_cell(lit[row]); }));
  };
  const auto surface = [&](std::uint32_t cell) -> std::uint32_t {
    return cell / directions / sides;
  };
  const auto side = [&](std::uint32_t cell) -> std::uint32_t { return cell / directions % sides; };

  Table table;
  if (by == GroupBy::face) {
    table.add("face", column([&](auto cell) -> std::int64_t { return surface(cell); }));
  } else {
    table.add("surface", Text{surface_of_face(scene.mesh(), by).names, column(surface)});
  }
  table.add("direction", column([&](auto cell) -> std::int64_t { return cell % directions; }));
  table.add("sunlit", column([&](auto cell) { return sunlit[cell]; }));
  table.add("exposure", column([&](auto cell) { return exposure[cell]; }));
  if (light.two_sided) table.add("side", Text{front_and_back(0).names, column(side)});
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
